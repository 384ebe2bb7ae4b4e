# Ends in a backslash \
# Ends in a trigraph ??/
# Has */ and /* and {{ braces }} and "quotes" and Größe.

int8 NULL=1
int8 EOF=2
int8 ERROR=3
int8 DEBUG=4
int8 EINTR=5
int8 Names=6

# Would swallow the field \
int8 class 1
int8 class_ 2
int8 errno 3
int8 linux 4
int8 unix 5
int8 major 6
int8 and 7
int8 View 8
int8 std 9
int8 rozen 10
string message
View view
