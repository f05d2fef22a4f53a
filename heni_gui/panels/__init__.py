"""The tabs of the drawer. Each is made when first opened, and works only while in view."""
