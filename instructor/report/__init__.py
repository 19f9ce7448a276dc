"""Work out each student's marks, and write the reports, the feedback and the uploads."""
