"""Transcription: typing the text of each line of a page."""

NAME = "transcription"
