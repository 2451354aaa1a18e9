// Both hold.
A[] User(0).progress_inside + User(1).progress_inside + free <= PLACES
A[] not deadlock
