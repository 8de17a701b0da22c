"""The stream that tells open pages when to fetch their facts again."""
