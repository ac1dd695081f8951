"""A vault's conventions: where its people, projects and meetings live, and what marks them."""
