"""A round is posted and the whole hall asks: Shoutan beside three agent frameworks."""
