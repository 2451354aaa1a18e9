%option reentrant noyywrap nounput noinput nodefault never-interactive 8bit prefix="uppaal_"

%{
#include "support/text.hpp"
#include "uppaal_grammar.hpp"

#include <bit>
#include <charconv>

using namespace tdmacheck::language;
using namespace tdmacheck::language::detail;
using syntax::op;

#define YY_DECL static grammar::symbol_type next_token(reading& text, yyscan_t yyscanner)
#define YY_USER_ACTION text.token = {text.token.end, text.token.end + static_cast<std::uint32_t>(yyleng)};
#define TOKEN(kind, ...) return grammar::make_##kind(__VA_ARGS__ __VA_OPT__(,) text.token)
#define UNSUPPORTED text.refuse_token("'{}' is not supported", yytext)
// What stands before a '/' in a rule must have a fixed length. Otherwise Flex keeps a stack of 16,384 states,
// which a longer token overruns.
%}

%s IN_QUERY IN_PROOF

space [ \t\n\r\f\v]|\xC2\xA0
name [A-Za-z_][A-Za-z0-9_$#]*

%%

{space}+|"//".*|"/*"([^*]|"*"+[^*/])*"*"+"/"|\\\n ;
"/*" text.refuse_token("this comment is never closed");

  /* Version 3 has no type after const: `const N 4;`, or `const id` as a parameter. */
"const"/{space}+("int"|"scalar"){space}*"[" TOKEN(CONST);
"const"/{space}+{name}{space}*[;,)\[] text.has_version_3_form = true; TOKEN(OLD_CONST);
"const"/{space}+{name}{space}+([0-9(\-]|{name}{space}*([-+*]|"/"[^/*])) text.has_version_3_form = true; TOKEN(OLD_CONST);
  /* `const M N;` gives M the value N, unless M is a type or this is a parameter. */
"const"/{space}+("int"|"bool"|"double"|"string"|"clock"|"chan"){space}+{name}{space}*[;,%] TOKEN(CONST);
"const"/{space}+{name}{space}+{name}{space}*[;,%] {
  if (text.expected == part::parameters || text.open_parentheses > 0)
    TOKEN(CONST);
  text.has_version_3_form = true;
  TOKEN(OLD_CONST);
}
"const" {
  if (!text.precedes_last_parameter())
    TOKEN(CONST);
  text.has_version_3_form = true;
  TOKEN(OLD_CONST);
}

<IN_QUERY>{
"A"{space}*"["{space}*"]" TOKEN(PATH, syntax::query::form::always);
"E"{space}*"<>" TOKEN(PATH, syntax::query::form::reachable);
"A"{space}*"<>" TOKEN(PATH, syntax::query::form::inevitable);
"E"{space}*"["{space}*"]" TOKEN(PATH, syntax::query::form::possibly_always);
"sup"/{space}*[{:] TOKEN(BOUND, syntax::query::form::sup);
"inf"/{space}*[{:] TOKEN(BOUND, syntax::query::form::inf);
"-->" TOKEN(LEADS_TO);
}

<IN_PROOF>{
"assume" TOKEN(FACT, syntax::proof_statement::form::assumption);
"invariant" TOKEN(FACT, syntax::proof_statement::form::invariant);
"lemma" TOKEN(FACT, syntax::proof_statement::form::lemma);
"theorem" TOKEN(FACT, syntax::proof_statement::form::theorem);
"define" TOKEN(DEFINE);
"history" TOKEN(HISTORY);
"hint" TOKEN(HINT);
"on" TOKEN(ON);
"by" TOKEN(BY);
"model"/{space}*\" TOKEN(MODEL_FILE);
}

\"[^"\n]*\" TOKEN(QUOTED, std::string(yytext + 1, yytext + yyleng - 1));

"forall" TOKEN(QUANTIFIER, op::forall);
"exists" TOKEN(QUANTIFIER, op::exists);
"sum"/{space}*"("{space}*{name}{space}*":" TOKEN(QUANTIFIER, op::sum);

  /* Progress measures and Gantt charts follow the system line, and change no verdict. */
"progress"/{space}*"{" if (text.after_system) TOKEN(END); TOKEN(NAME, yytext);
"gantt"/{space}*"{" if (text.after_system) TOKEN(END); TOKEN(NAME, yytext);
"system" text.after_system = true; TOKEN(SYSTEM);
"before_update"/{space}*"{" UNSUPPORTED;
"after_update"/{space}*"{" UNSUPPORTED;
"dynamic"/{space}+[A-Za-z_] UNSUPPORTED;
"spawn"/{space}+[A-Za-z_] UNSUPPORTED;
"import"/{space}+\" TOKEN(IMPORT);

"int" TOKEN(INT);
"bool" TOKEN(BOOL);
"clock" TOKEN(CLOCK);
"chan" TOKEN(CHAN);
"scalar" TOKEN(SCALAR);
"struct" TOKEN(STRUCT);
"void" TOKEN(VOID);
"double" TOKEN(DOUBLE);
"hybrid" TOKEN(HYBRID);
"meta" TOKEN(META);
"urgent" TOKEN(URGENT);
"broadcast" TOKEN(BROADCAST);
"typedef" TOKEN(TYPEDEF);
"if" TOKEN(IF);
"else" TOKEN(ELSE);
"while" TOKEN(WHILE);
"do" TOKEN(DO);
"for" TOKEN(FOR);
"return" TOKEN(RETURN);
"assert"/{space}+[A-Za-z0-9_!~] TOKEN(ASSERT); // With a parenthesis it is read as a call.
"process" TOKEN(PROCESS);
"state" TOKEN(STATE);
"commit" TOKEN(COMMIT);
"branchpoint" TOKEN(BRANCHPOINT);
"init" TOKEN(INIT);
"trans" TOKEN(TRANS);
"select" TOKEN(SELECT);
"guard" TOKEN(GUARD);
"sync" TOKEN(SYNC);
"assign" TOKEN(UPDATES);
"probability" TOKEN(PROBABILITY);
"priority" TOKEN(PRIORITY);
"default" TOKEN(DEFAULT);
"deadlock" TOKEN(DEADLOCK);
"true"|"false" TOKEN(NUMBER, yytext[0] == 't');
"not" TOKEN(NOT);
"imply" TOKEN(IMPLY);
"xor" TOKEN(XOR);
"and"|"&&" TOKEN(AND, yyleng == 3);
"or"|"||" TOKEN(OR, yytext[0] == 'o');
{name} {
  if (constexpr int most = 1000; yyleng > most) // Each instance and each element repeats it.
    text.refuse_token("the name is longer than the limit of {} letters", most);
  TOKEN(NAME, yytext);
}

[0-9]+ {
  if (const auto value = tdmacheck::parse_integer(yytext))
    TOKEN(NUMBER, *value);
  text.refuse_token("the number does not fit in 64 bits");
}
[0-9]+("."[0-9]+)?([eE][-+]?[0-9]+)? {
  double value = 0;
  if (std::from_chars(yytext, yytext + yyleng, value).ec != std::errc{})
    text.refuse_token("the number does not fit in a double");
  TOKEN(REAL, std::bit_cast<std::int64_t>(value));
}

"="|":=" TOKEN(ASSIGN);
"+=" TOKEN(MODIFY, op::add);
"-=" TOKEN(MODIFY, op::subtract);
"*=" TOKEN(MODIFY, op::multiply);
"/=" TOKEN(MODIFY, op::divide);
"%=" TOKEN(MODIFY, op::remainder);
"&=" TOKEN(MODIFY, op::bit_and);
"|=" TOKEN(MODIFY, op::bit_or);
"^=" TOKEN(MODIFY, op::bit_xor);
"<<=" TOKEN(MODIFY, op::shift_left);
">>=" TOKEN(MODIFY, op::shift_right);
"++" TOKEN(STEP, op::add);
"--" TOKEN(STEP, op::subtract);
"<=" TOKEN(ORDER, op::less_equal);
">=" TOKEN(ORDER, op::greater_equal);
"=<" text.has_version_3_form = true; TOKEN(ORDER, op::less_equal);
"=>" text.has_version_3_form = true; TOKEN(ORDER, op::greater_equal);
">" TOKEN(ORDER, op::greater);
"==" TOKEN(EQUALITY, op::equal);
"!=" TOKEN(EQUALITY, op::not_equal);
"<<" TOKEN(SHIFT, op::shift_left);
">>" TOKEN(SHIFT, op::shift_right);
"<?" TOKEN(EXTREME, op::minimum);
">?" TOKEN(EXTREME, op::maximum);
"**" TOKEN(POWER);
"->"|"-u->" TOKEN(ARROW); // Who controls an edge matters only in a game.

[-+*/%&|^~!?:;,.<'(){}\[\]] {
  text.open_brackets += std::strchr("({[", yytext[0]) ? 1 : std::strchr(")}]", yytext[0]) ? -1 : 0;
  text.open_parentheses += (yytext[0] == '(') - (yytext[0] == ')');
  if (text.open_brackets > reading::max_brackets)
    text.refuse_token("brackets nest deeper than the limit of {} levels", reading::max_brackets);
  return grammar::symbol_type(yytext[0], text.token);
}
.[\x80-\xBF]* text.refuse_token("unexpected character '{}'", yytext);
<<EOF>> text.token.begin = text.token.end; TOKEN(END);

%%

grammar::symbol_type tdmacheck::language::detail::scan(reading& text) {
  if (std::exchange(text.started, true))
    return next_token(text, text.scanner);
  // The first token tells the grammar which part of the language follows.
  return grammar::symbol_type(grammar::token::T_MODEL + static_cast<int>(text.expected), text.token);
}

void tdmacheck::language::detail::parse(reading& text) {
  yylex_init(&text.scanner);
  const std::unique_ptr<void, int (*)(void*)> owner(text.scanner, yylex_destroy);
  yy_scan_bytes(text.file->text.data(), static_cast<int>(text.file->text.size()), text.scanner);
  auto* const yyg = static_cast<yyguts_t*>(text.scanner);
  BEGIN(text.expected == part::query ? IN_QUERY : text.expected == part::proof ? IN_PROOF : INITIAL);
  grammar(text).parse();
}
