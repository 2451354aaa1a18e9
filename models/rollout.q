// It stops only at the end, and then all hosts are verified or all are rolled back.
A[] deadlock imply Coordinator.done
A[] Coordinator.done imply ((forall (i : host) Host(i).verified) || (forall (i : host) Host(i).rolled_back))

// A dataset that existed is modified only under a snapshot, and one that did not is marked as created.
A[] forall (i : host) Host(i).dataset == MODIFIED imply (Host(i).original == CLEAN ? Host(i).snapshot : Host(i).created)

// A rollback leaves each host as it was. Fails with --set ALWAYS_RESTORE=1.
A[] forall (i : host) Host(i).rolled_back imply Host(i).dataset == Host(i).original
