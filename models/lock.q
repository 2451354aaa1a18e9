// Holds: mutual exclusion.
A[] not (P(0).critical && P(1).critical)

// Fails, even with --fair: P(1) keeps retaking the lock, so P(0) is not able to move all the time.
P(0).waiting --> P(0).critical
