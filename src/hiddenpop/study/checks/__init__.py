"""Mistakes that show only when settings and sheets are read together, by topic."""
