-- Set again with each part, so that a file that is still arriving is not taken for an abandoned one.
alter table uploaded_files rename created_at to written_at;
