"""AppTest needs a script that renders the app, and app.py only defines it."""

from app import main

main()
