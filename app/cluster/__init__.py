"""Work on a Dask cluster. Only `connecting` may be imported where the extra is not installed."""
