"""Reviews in other languages: a pretrained encoder's frozen lower layers, under tuned ones that are bundled."""
