"""Between a job's file and the library: what each step reads, calls and writes."""
