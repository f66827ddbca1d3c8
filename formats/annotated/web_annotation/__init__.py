"""The W3C's Web Annotation JSON, and the similar JSON that Hypothesis exports."""
