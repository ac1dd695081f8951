"""A vault's own ways: where its people, projects and meetings live, and what marks them."""
