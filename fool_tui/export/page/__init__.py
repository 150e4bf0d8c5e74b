"""A game as one web page, made from `page.html`, `page.css` and `page.js`."""
