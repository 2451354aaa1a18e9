// No message meets another, or a beacon
A[] forall (i : device) forall (j : device) Device(i).sending imply !Coordinator.beaconing && (Device(j).sending imply i == j)
// A device does get to send
E<> Device(0).sending
