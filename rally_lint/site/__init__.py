"""The site: plain page builders, and a thin MkDocs plugin over them."""
