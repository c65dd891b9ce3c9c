"""The Python front end. It runs a syntax tree: what is known is worked out, the rest becomes IR."""
