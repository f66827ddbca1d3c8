"""Suggestions from a language model behind an OpenAI-compatible chat API, such as llama.cpp, Ollama or vLLM."""
