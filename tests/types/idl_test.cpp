#include "types/fixtures.hpp"

namespace rozen {
namespace {

/// The body starts on line 4.
TypePtr parse_module(const std::string& body, const std::string& name = "pkg/msg/T") {
  const std::string category = name.substr(4, name.rfind('/') - 4);
  return parse_concatenated(name, rule + "IDL: " + name + "\nmodule pkg { module " + category +
                                      " {\n" + body + "\n}; };\n" + rule +
                                      "MSG: pkg/Other\nint8 x\n");
}

TEST(Idl, MeansWhatTheSameMsgDoes) {
  const TypePtr type = parse_module(R"idl(
    #include "pkg/msg/Other.idl"
    typedef pkg::msg::Other pkg__msg__Other;  // As builds write it.
    typedef pkg__msg__Other pkg__msg__Other__2[2];
    typedef string<5> text__2[2];
    enum Unused { A, B };
    module T_Constants {
      @verbatim (language="comment", text="Eight.") const octet OCTAL = 010;
      const long long NEGATIVE = -0x10;
      const string TEXT = "a\"" "\x41\n";
      const float SMALL = 1e-3;
    };
    /* } */
    @verbatim (language="comment", text=" One." "\n" " C:\Two.")
    struct T {
      @key @range(min=0, max=") ") @default (value=TRUE) boolean flag;
      unsigned short a, b[3];
      @default (value=-.5) double c;
      @default (value="('a', 'b\\'')") text__2 d;
      @default (value="(1,)") sequence < unsigned long long, 4 > e;
      sequence<wstring<7>> f;
      @default (value=L"é") wstring g;
      pkg__msg__Other__2 h;
      sequence<::pkg::msg::Other> i;
    };)idl");
  const TypePtr expected = parse(R"idl(
    byte OCTAL=8
    int64 NEGATIVE=-16
    string TEXT="a\"A\n"
    float32 SMALL=0.001
    bool flag true
    uint16 a
    uint16[3] b
    float64 c -0.5
    string<=5[2] d [a, b']
    uint64[<=4] e [1]
    wstring<=7[] f
    wstring g é
    Other[2] h
    Other[] i
)idl" + rule + "MSG: pkg/Other\nint8 x");
  EXPECT_EQ(concatenated_definition(*type), concatenated_definition(*expected));
  EXPECT_EQ(type->hash, expected->hash);
  EXPECT_EQ(type->comment, "One.\nC:\\Two.");
  EXPECT_EQ(type->constants[0].comment, "Eight.");
}

TEST(Idl, DerivesServicesAndActions) {
  const std::string empty = " { uint8 structure_needs_at_least_one_member; };";
  const TypePtr service =
      parse_module("struct S_Request { long a; }; struct S_Response" + empty, "pkg/srv/S");
  EXPECT_EQ(service->hash, parse_concatenated("pkg/srv/S", "int32 a\n---\n")->hash);
  EXPECT_TRUE(service->fields[1].nested->fields.empty());
  EXPECT_EQ(parse_module("struct A_Goal" + empty + "struct A_Result" + empty +
                             "struct A_Feedback { float f; };",
                         "pkg/action/A")
                ->hash,
            parse_concatenated("pkg/action/A", "---\n---\nfloat32 f")->hash);
}

TEST(Idl, CharactersKeepTheirKindThroughTheConcatenatedForm) {
  const TypePtr type = parse_module(R"idl(
    module T_Constants { const char LETTER = 'a'; const double ENDLESS = -inf; };
    struct T {
      @default(value=L'é') wchar wide;
      @default(value="(1, 2)") char narrow[2];
      @default(value="('\"', '\\\\')") sequence<string<3>, 2> texts;
      @default(value=FALSE) boolean flag;
      sequence<pkg::msg::Other> others;
    };)idl");
  EXPECT_EQ(describe(*type).type_description.fields[0].type.type_id, 14);
  EXPECT_EQ(describe(*type).type_description.fields[1].type.type_id, 13 + 48);
  EXPECT_EQ(type->constants[0].value, Literal(97UL));
  const TypePtr again = parse(concatenated_definition(*type));
  EXPECT_TRUE(describe(*again) == describe(*type));
  EXPECT_EQ(again->constants[1].value, type->constants[1].value);
}

TEST(Idl, NamesTheLineAndTheCause) {
  const std::map<std::string, std::string> cases{
      {"struct T { long a };", "expected ';', and found '}'"},
      {"struct T { long a; short a; };", "'a' is declared twice"},
      {"struct T { long a[2][3]; };", "arrays of arrays"},
      {"struct T { sequence<sequence<long>> a; };", "arrays of arrays"},
      {"struct T { long a[N]; };", "a size"},
      {"struct T { long double a; };", "long double"},
      {"struct T { Unknown a; };", "'Unknown'"},
      {"struct T { gone::msg::Type a; };", "gone/msg/Type"},
      {"enum E { A }; struct T { E a; };", "enum"},
      {"struct T { @default(value=256) octet a; };", "0 to 255"},
      {"struct T { @default(value=1) string a; };", "quotes"},
      {"module T_Constants { const long A = 1 + 2; };", "found '+'"},
      {"union U switch (long) {};", "found 'union'"},
      {"module a { module b { module c {", "module"},
      {"/* struct T", "never ends"},
      {"const string A = \"a;", "never closed"},
  };
  for (const auto& [body, cause] : cases) {
    EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"pkg/msg/T:4: ", cause}, [&] {
      parse_module(body);
    })) << body;
  }
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"expected a struct pkg/msg/T", "pkg/msg/U"},
                    [] { parse_module("struct U { long a; };"); }));
}

TEST(Idl, RefusesEveryTruncation) {
  const std::string text = concatenated_definition(*parse_module(
      R"idl(module T_Constants { const string A = "\\"; }; struct T { @default(value="(1,)") sequence<char, 2> a; };)idl"));
  for (std::size_t size = rule.size() + 1; size + 1 < text.size(); ++size) {
    EXPECT_TRUE(fails(ErrorCode::BadDefinition, {}, [&] { parse(text.substr(0, size)); })) << size;
  }
}

}  // namespace
}  // namespace rozen
