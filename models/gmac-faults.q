// A sender's listeners are in its slot, unless they have failed.
A[] forall (i : node) forall (j : node) link[i][j] && Radio(i).SENDING && !Radio(j).FAILED imply csn[i] == csn[j]

A[] not deadlock

// The faults do happen, and no more of them than were allowed.
E<> lost == losses && one_has_failed
A[] lost <= losses
