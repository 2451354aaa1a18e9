// A sender's neighbours are in its slot.
A[] forall (i : node) forall (j : node) link[i][j] && Radio(i).SENDING imply csn[i] == csn[j]

A[] not deadlock

// Every node keeps sending: it always begins a message again, and always ends one.
Radio(0).WAIT --> Radio(0).SENDING
Radio(1).WAIT --> Radio(1).SENDING
Radio(2).WAIT --> Radio(2).SENDING
(exists (i : node) Radio(i).SENDING) --> (forall (i : node) Radio(i).WAIT)
