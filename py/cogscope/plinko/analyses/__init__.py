"""The analyses of a class, one file each. `whole_class` runs those that apply."""
