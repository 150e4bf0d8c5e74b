"""Who a guest is: their name, what proves it, and the seats that they can claim."""
