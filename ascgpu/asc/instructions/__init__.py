"""The instructions, one file for each family. Each composes IR, so no backend knows any by name."""
