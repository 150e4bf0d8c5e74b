"""The key by which clients know the server."""

import asyncssh

from fool_tui.server.folder import ServerFolder, read_secret
from fool_tui.storage.disk import write_whole
from fool_tui.storage.errors import FileError, show_path


def host_key(folder: ServerFolder) -> asyncssh.SSHKey:
    path = folder.path / "host_key"
    if not path.exists():
        write_whole(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key())
    try:
        return asyncssh.import_private_key(read_secret(path))
    except ValueError as error:
        raise FileError(
            f"{show_path(path)} holds no usable key; restore it, or delete it for a new one"
        ) from error
