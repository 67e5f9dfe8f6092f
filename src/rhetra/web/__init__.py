"""What runs on FastAPI: the HTTP service and the annotation tool."""
