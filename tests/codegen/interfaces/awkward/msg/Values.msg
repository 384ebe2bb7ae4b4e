int64 LOWEST=-9223372036854775808
uint64 HIGHEST=18446744073709551615
int32 LOWEST_32=-2147483648
uint32 HIGHEST_32=4294967295
float32 ENDLESS=-inf
float32 TINY=1e-60
float32 TENTH=0.1
float64 WHOLE=3
string TEXT="\"??/ \\ #é1\n"
wstring WIDE="é1ハ😀"

float64 not_a_number nan
int64[2] extremes [-9223372036854775808, 9223372036854775807]
string[] two ["a", "b"]
string[2] fixed_two ["a", "b"]
uint8[] three [3]
bool[<=2] flags [true, false]
string<=2 short
builtin_interfaces/Time stamp
