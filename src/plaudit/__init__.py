"""Plaudit reads customer reviews and says what people think and why."""
