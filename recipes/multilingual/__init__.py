"""The bundled multilingual model: python -m recipes multilingual DATA -o DIR."""
