// An update is lost, unless --set CAREFUL=1.
A[] finished == 2 imply counter == 2
