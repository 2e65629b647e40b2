"""One subpackage for each page, entered through `page.render_page`. No view imports another."""
