"""The Python front end. It runs a function's syntax tree: what is known is worked out, the rest becomes IR."""
