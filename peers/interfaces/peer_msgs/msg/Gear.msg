uint16 teeth 12
bool worn true
