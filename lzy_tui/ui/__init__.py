"""The screen. The only importer of Textual."""
