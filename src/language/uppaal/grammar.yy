// UPPAAL's modelling language, with the forms of version 3 beside those of version 4 and later.
%require "3.8"
%language "c++"
%expect 0
%locations
%define api.namespace {tdmacheck::language::detail}
%define api.parser.class {grammar}
%define api.value.type variant
%define api.value.automove
%define api.token.constructor
%define api.token.prefix {T_}
%define api.location.type {extent}
%define parse.error detailed
%param {reading& text}

%code requires {
#include "language/uppaal/context.hpp"
}

%code provides {
namespace tdmacheck::language::detail {
grammar::symbol_type scan(reading& text);
}
}

%code {
// A run of prefixes or of else-ifs fills the stack before any rule can measure its depth.
#define yylex(text) (text.check_unfinished(static_cast<std::size_t>(yystack_.size())), scan(text))
using namespace tdmacheck::language::syntax;
using base = type::base;
using declared = declaration::form;
using does = statement::form;
using stated = proof_statement::form;

void tdmacheck::language::detail::grammar::error(const extent& where, const std::string& message) {
  text.at(where).refuse("{}", message);
}
}

%token END 0 "end of text"
%token MODEL DECLARATIONS PARAMETERS CONDITION SELECTS SYNC_LABEL UPDATE QUERY PROOF GLOBALS
%token <syntax::proof_statement::form> FACT "assume, invariant, lemma or theorem"
%token DEFINE "define" HISTORY "history" HINT "hint" ON "on" BY "by" MODEL_FILE "model"
%token <std::string> QUOTED "text in quotes"
%token <syntax::query::form> PATH "path quantifier" BOUND "sup or inf"
%token LEADS_TO "'-->'"
%token <std::string> NAME "name"
%token <std::int64_t> NUMBER "number"
%token <syntax::op> MODIFY "compound assignment" STEP "'++' or '--'" QUANTIFIER "quantifier"
%token <syntax::op> ORDER "comparison" EQUALITY "'==' or '!='" SHIFT "shift" EXTREME "'<?' or '>?'"
%token <bool> AND "'&&'" OR "'||'"
%token <std::int64_t> REAL "floating-point number"
%token IMPORT "import"
%token ASSIGN "'='" ARROW "'->'" POWER "'**'" NOT "not" IMPLY "imply" XOR "xor"
%token INT "int" BOOL "bool" CLOCK "clock" CHAN "chan" SCALAR "scalar" STRUCT "struct" VOID "void" DOUBLE "double"
%token CONST "const" OLD_CONST "const without a type" META "meta" URGENT "urgent" BROADCAST "broadcast"
%token HYBRID "hybrid" TYPEDEF "typedef" IF "if" ELSE "else" WHILE "while" DO "do" FOR "for" RETURN "return"
%token PROCESS "process" STATE "state" COMMIT "commit" INIT "init" TRANS "trans" SELECT "select" GUARD "guard"
%token SYNC "sync" UPDATES "assign" SYSTEM "system" PRIORITY "priority" DEFAULT "default" DEADLOCK "deadlock"
%token BRANCHPOINT "branchpoint" PROBABILITY "probability" ASSERT "assert"

%precedence THEN
%precedence ELSE
%precedence QUANTIFIER
%right ASSIGN MODIFY
%right '?'
%left OR IMPLY XOR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left '<' ORDER
%left EXTREME
%left SHIFT
%left '+' '-'
%left '*' '/' '%'
%left POWER
%precedence '!' NOT '~'

%type <syntax::expression> expr postfix call sequence maybe_sequence conjunction initialiser list_item dimension channel
%type <std::vector<syntax::expression>> exprs arguments initialisers dimensions channels levels
%type <std::string> member
%type <syntax::type> type base_type
%type <syntax::variable> declarator initialised old_constant binder parameter_name
%type <std::vector<syntax::variable>> variables declarators old_constants fields type_names typedef binders
%type <std::vector<syntax::variable>> parameters parameter_list maybe_parameters select
%type <syntax::statement> statement block
%type <std::vector<syntax::statement>> statements
%type <std::vector<syntax::declaration>> globals locals local
%type <syntax::declaration> process instance
%type <syntax::declaration> imported
%type <std::vector<syntax::declaration>> imports
%type <syntax::identifier> name
%type <std::vector<syntax::identifier>> names
%type <std::vector<std::vector<syntax::identifier>>> groups
%type <syntax::location> location
%type <syntax::expression> quantity
%type <std::vector<syntax::expression>> quantities
%type <std::vector<syntax::location>> locations states
%type <syntax::edge> edge labels
%type <std::vector<syntax::edge>> edges transitions
%type <std::optional<syntax::expression>> guard
%type <syntax::synchronisation> offer
%type <std::optional<syntax::synchronisation>> sync
%type <std::optional<syntax::statement>> update

%type <syntax::proof_statement> proof_statement
%type <syntax::variable> formal
%type <std::vector<syntax::variable>> formals formal_list
%type <std::optional<syntax::proof_statement::step>> step maybe_step
%type <std::vector<syntax::identifier>> maybe_by

%%

start
  : MODEL globals SYSTEM groups ';' { text.document = {$2, $4, text.at(@1), text.at({@3.begin, @5.end})}; }
  | DECLARATIONS locals { text.document.declarations = $2; }
  | PARAMETERS parameters { text.variables = $2; }
  | CONDITION conjunction { text.expression = $2; }
  | SELECTS binders { text.variables = $2; }
  | SYNC_LABEL offer { text.sync = $2; }
  | UPDATE sequence { text.expression = $2; }
  | PROOF proof
  | GLOBALS globals { text.document.declarations = $2; }
  | QUERY PATH expr { text.query = {$2, list($3)}; }
  | QUERY expr LEADS_TO expr { text.query = {query::form::leads_to, list($2, $4)}; }
  | QUERY BOUND ':' quantities { text.query = {$2, append(list(text.literal(1, @2)), $4)}; }
  | QUERY BOUND '{' expr '}' ':' quantities { text.query = {$2, append(list($4), $7)}; text.bound_condition = text.at(@4); }
  ;

quantities: quantity { $$ = list($1); } | quantities ',' quantity { $$ = append($1, $3); };
quantity: expr { $$ = $1; text.bound_quantities.push_back(text.at(@1)); };

name: NAME { $$ = {$1, text.at(@1)}; };
names: name { $$ = list($1); } | names ',' name { $$ = append($1, $3); };
groups: names { $$.push_back($1); } | groups '<' names { $$ = $1; $$.push_back($3); };

// ---- Declarations

globals
  : %empty {}
  | globals local { $$ = append($1, $2); }
  | globals process { $$ = append($1, $2); }
  | globals instance { $$ = append($1, $2); }
  ;
locals: %empty {} | locals local { $$ = append($1, $2); };
local
  : variables { $$ = declarations_of(declared::variable, $1); }
  | typedef { $$ = declarations_of(declared::type, $1); }
  | type NAME '(' parameters ')' block { $$.push_back({declared::function, {$1, $2, text.at(@2)}, $4, $6}); }
  | CHAN PRIORITY levels ';' { $$.push_back({.kind = declared::priorities, .expressions = $3}); }
  | IMPORT QUOTED '{' imports '}' ';' { $$ = $4; }
  | IMPORT QUOTED imported { $$ = list($3); }
  | ';' {}
  ;
imports: imported { $$ = list($1); } | imports imported { $$ = append($1, $2); };
imported
  : type NAME maybe_parameters ';' {
      $$ = {declared::function, {$1, $2, text.at(@2)}, $3};
      $$.body = make(does::evaluate, text.at(@2), list(make(op::foreign, text.at(@2))));
    }
  | NAME ASSIGN imported { $$ = $3; $$.subject.name = $1; }
  ;
levels
  : channels { $$ = list(make(op::list, text.at(@1), $1)); }
  | levels '<' channels { $$ = append($1, make(op::list, text.at(@3), $3)); }
  ;
channels: channel { $$ = list($1); } | channels ',' channel { $$ = append($1, $3); };
channel
  : DEFAULT { $$ = text.literal(0, @1); }
  | NAME { $$ = text.name($1, @1); }
  | channel '[' expr ']' { $$ = text.binary(op::index, @2, $1, $3); }
  ;

variables
  : type declarators ';' { $$ = typed($1, $2); }
  | OLD_CONST old_constants ';' { $$ = typed({.constant = true}, $2); }
  ;
declarators: initialised { $$ = list($1); } | declarators ',' initialised { $$ = append($1, $3); };
initialised: declarator { $$ = $1; } | declarator ASSIGN initialiser { $$ = $1; $$.initialiser = $3; $$.initialiser_text = text.at(@3); };
old_constants: old_constant { $$ = list($1); } | old_constants ',' old_constant { $$ = append($1, $3); };
old_constant: declarator initialiser { $$ = $1; $$.initialiser = $2; $$.initialiser_text = text.at(@2); };
declarator: NAME dimensions { $$ = {{}, $1, text.at(@1), $2}; };
dimensions: %empty {} | dimensions '[' dimension ']' { $$ = append($1, $3); };
dimension
  : expr { $$ = $1; }
  | INT '[' expr ',' expr ']' {
      $$ = make(op::type, text.at(@1));
      $$.bound.push_back({{base::integer, text.at(@1), list($3, $5)}});
    }
  ;
initialiser: expr { $$ = $1; } | '{' initialisers '}' { $$ = make(op::list, text.at(@1), $2); };
initialisers: list_item { $$ = list($1); } | initialisers ',' list_item { $$ = append($1, $3); };
list_item: initialiser { $$ = $1; } | NAME ':' initialiser { $$ = text.unary(op::field_value, @1, $3); $$.name = $1; };

typedef: TYPEDEF type type_names ';' { $$ = typed($2, $3); };
type_names: declarator { $$ = list($1); } | type_names ',' declarator { $$ = append($1, $3); };
fields
  : type type_names ';' { $$ = typed($1, $2); }
  | fields type type_names ';' { $$ = append($1, typed($2, $3)); }
  ;
type
  : base_type { $$ = $1; $$.where = text.at(@1); }
  | CONST type { $$ = $2; $$.constant = true; }
  | META type { $$ = $2; $$.meta = true; }
  | URGENT type { $$ = $2; $$.urgent = true; }
  | BROADCAST type { $$ = $2; $$.broadcast = true; }
  ;
base_type
  : INT { $$ = {base::integer}; }
  | INT '[' expr ',' expr ']' { $$ = {base::integer, {}, list($3, $5)}; }
  | SCALAR '[' expr ']' { $$ = {base::scalar, {}, list($3)}; }
  | BOOL { $$ = {base::boolean}; }
  | CLOCK { $$ = {base::clock}; }
  | CHAN { $$ = {base::channel}; }
  | VOID { $$ = {base::nothing}; }
  | DOUBLE { $$ = {base::real}; }
  | HYBRID CLOCK { $$ = {base::hybrid}; }
  | NAME { $$ = {.kind = base::named, .name = $1}; }
  | STRUCT '{' fields '}' { $$ = {.kind = base::record, .fields = $3}; }
  ;

parameters: %empty {} | parameter_list { $$ = $1; };
parameter_list
  : type parameter_name { $$ = typed($1, list($2)); }
  | OLD_CONST declarator { $$ = typed({.constant = true}, list($2)); }
  | parameter_list separator type parameter_name { $$ = append($1, typed($3, list($4))); }
  | parameter_list separator OLD_CONST declarator { $$ = append($1, typed({.constant = true}, list($4))); }
  | parameter_list separator declarator { $$ = $1; $$.push_back(typed($$.back().of, list($3))[0]); }
  ;
separator: ',' | ';' { text.has_version_3_form = true; };
parameter_name: declarator { $$ = $1; } | '&' declarator { $$ = $2; $$.reference = true; };
binder: NAME ':' type { $$ = {$3, $1, text.at(@1)}; };
binders: binder { $$ = list($1); } | binders ',' binder { $$ = append($1, $3); };

// ---- Processes

instance
  : NAME maybe_parameters ASSIGN NAME '(' arguments ')' ';' {
      $$ = {declared::instance, {{}, $1, text.at(@1)}, $2};
      $$.expressions.push_back(make(op::call, text.at(@4), append(list(text.name($4, @4)), $6)));
      $$.text = text.at(@$);
    }
  ;
maybe_parameters: %empty {} | '(' parameters ')' { $$ = $2; };
process
  : PROCESS NAME maybe_parameters '{' locals states INIT name ';' transitions '}' {
      $$ = {declared::process, {{}, $2, text.at(@2)}, $3, {}, {}, $5, $6, $10, text.at(@$), text.at(@3), text.at(@5)};
      mark($$.locations, {$8}, &location::initial);
      bypass_branchpoints($$);
    }
  ;
states
  : STATE locations ';' { $$ = $2; }
  | states COMMIT names ';' { $$ = $1; mark($$, $3, &location::committed); }
  | states URGENT names ';' { $$ = $1; mark($$, $3, &location::urgent); }
  | states BRANCHPOINT names ';' {
      $$ = $1;
      for (identifier& point : $3)
        $$.push_back({.name = point.name, .where = point.where, .branchpoint = true});
    }
  ;
locations: location { $$ = list($1); } | locations ',' location { $$ = append($1, $3); };
location
  : NAME { $$ = {$1, text.at(@1)}; }
  | NAME '{' rate '}' { $$ = {$1, text.at(@1)}; }
  | NAME '{' conjunction rate '}' { $$ = {$1, text.at(@1), $3}; $$.invariant_text = text.at(@3); }
  ;
rate: %empty | ';' expr | ';' expr ':' expr;
transitions: %empty {} | TRANS edges ';' { $$ = $2; };
edges
  : edge { $$ = list($1); }
  | edges ',' edge { $$ = append($1, $3); }
  | edges ',' ARROW name labels {
      $$ = $1;
      edge next = $5;
      next.source = $$.back().source;
      next.target = $4;
      $$.push_back(std::move(next));
    }
  ;
edge: name ARROW name labels { $$ = $4; $$.source = $1; $$.target = $3; };
labels: '{' select guard sync update weight '}' {
  $$ = {{}, {}, $2, $3, $4, $5, {}, {text.at(@2), text.at(@3), text.at(@4), text.at(@5)}};
};
select: %empty {} | SELECT binders ';' { $$ = $2; };
guard: %empty {} | GUARD conjunction ';' { $$ = $2; };
sync: %empty {} | SYNC offer ';' { $$ = $2; };
offer: postfix '!' { $$ = {$1, true}; } | postfix '?' { $$ = {$1, false}; };
update: %empty {} | UPDATES sequence ';' { $$ = make(does::evaluate, text.at(@2), list($2)); };
weight: %empty | PROBABILITY expr ';';

// ---- Proofs

proof
  : %empty
  | proof proof_statement { text.proof.push_back($2); }
  | proof MODEL_FILE QUOTED ';' {
      if (text.model_of_proof)
        text.at(@2).refuse("the proof has named its model already");
      text.model_of_proof = syntax::identifier{$3, text.at(@3)};
    }
  ;
proof_statement
  : FACT name formals maybe_step maybe_by ':' expr ';' { $$ = {$1, $2, $3, $4, $5, list($7)}; }
  | DEFINE name formals ASSIGN expr ';' { $$ = {stated::definition, $2, $3, {}, {}, list($5)}; }
  | HISTORY variables { $$ = {stated::history, {}, $2}; }
  | step ':' exprs ';' { $$ = {stated::effect, {}, {}, $1, {}, $3}; }
  | HINT maybe_step ':' exprs ';' { $$ = {stated::hint, {}, {}, $2, {}, $4}; }
  ;
formals: %empty {} | '(' formal_list ')' { $$ = $2; };
formal_list: formal { $$ = list($1); } | formal_list ',' formal { $$ = append($1, $3); };
formal: binder { $$ = $1; } | NAME { $$ = {{base::named}, $1, text.at(@1)}; };
step
  : ON name { $$ = proof_statement::step{$2, ""}; }
  | ON name '[' NAME ']' { $$ = proof_statement::step{$2, $4}; }
  ;
maybe_step: %empty {} | step { $$ = $1; };
maybe_by: %empty {} | BY names { $$ = $2; };

// ---- Statements

block: '{' statements '}' { $$ = make(does::block, text.at(@1), {}, $2); };
statements
  : %empty {}
  | statements statement { $$ = append($1, $2); }
  | statements variables { $$ = append($1, statement{.kind = does::declare, .variables = $2}); }
  | statements typedef { $$ = append($1, statement{.kind = does::define_type, .variables = $2}); }
  ;
statement
  : block { $$ = $1; }
  | maybe_sequence ';' { $$ = make(does::evaluate, text.at(@1), list($1)); }
  | IF '(' expr ')' statement %prec THEN { $$ = make(does::branch, text.at(@1), list($3), list($5)); }
  | IF '(' expr ')' statement ELSE statement { $$ = make(does::branch, text.at(@1), list($3), list($5, $7)); }
  | WHILE '(' expr ')' statement { $$ = make(does::while_loop, text.at(@1), list($3), list($5)); }
  | DO statement WHILE '(' expr ')' ';' { $$ = make(does::do_loop, text.at(@1), list($5), list($2)); }
  | FOR '(' maybe_sequence ';' expr ';' maybe_sequence ')' statement {
      $$ = make(does::for_loop, text.at(@1), list($3, $5, $7), list($9));
    }
  | FOR '(' binder ')' statement { $$ = make(does::for_each, text.at(@1), {}, list($5)); $$.variables = list($3); }
  | ASSERT expr ';' {
      $$ = make(does::evaluate, text.at(@1), list(make(op::call, text.at(@1), list(text.name("assert", @1), $2))));
    }
  | RETURN ';' { $$ = make(does::leave, text.at(@1), {}); }
  | RETURN expr ';' { $$ = make(does::leave, text.at(@1), list($2)); }
  ;

// ---- Expressions

exprs: expr { $$ = list($1); } | exprs ',' expr { $$ = append($1, $3); };
arguments: %empty {} | exprs { $$ = $1; };
sequence: exprs { $$ = make(op::comma, text.at(@1), $1); };
maybe_sequence: arguments { $$ = make(op::comma, text.at(@1), $1); };
conjunction
  : expr { $$ = $1; }
  | conjunction ',' expr { $$ = text.binary(op::logical_and, @2, $1, $3); text.has_version_3_form = true; }
  ;

call: postfix '(' arguments ')' { $$ = make(op::call, text.at(@1), append(list($1), $3)); };
/* XML lets a location be named after a statement, and in a query those are no keywords. */
member
  : NAME { $$ = $1; }
  | IF { $$ = "if"; }
  | ELSE { $$ = "else"; }
  | WHILE { $$ = "while"; }
  | DO { $$ = "do"; }
  | FOR { $$ = "for"; }
  | RETURN { $$ = "return"; }
  ;
postfix
  : NAME { $$ = text.name($1, @1); }
  | '(' expr ')' { $$ = $2; $$.parenthesised = true; }
  | call { $$ = $1; }
  | postfix '[' expr ']' { $$ = text.binary(op::index, @2, $1, $3); }
  | postfix '.' member { $$ = text.unary(op::member, @3, $1); $$.name = $3; }
  | postfix '\'' { $$ = text.unary(op::rate, @1, $1); }
  | postfix STEP { $$ = text.modify(op::modify_after, $2, @2, $1, text.literal(1, @2)); }
  ;
expr
  : postfix { $$ = $1; }
  | NUMBER { $$ = text.literal($1, @1); }
  | REAL { $$ = make(op::real, text.at(@1)); $$.value = $1; }
  | QUOTED { $$ = make(op::text, text.at(@1)); }
  | DEADLOCK { $$ = make(op::deadlock, text.at(@1)); }
  | STEP expr %prec '!' { $$ = text.modify(op::modify, $1, @1, $2, text.literal(1, @1)); }
  | '-' expr %prec '!' { $$ = text.unary(op::negate, @1, $2); }
  | '+' expr %prec '!' { $$ = $2; }
  | '~' expr { $$ = text.unary(op::bit_not, @1, $2); }
  | '!' expr { $$ = text.unary(op::logical_not, @1, $2); }
  | NOT expr { $$ = text.unary(op::logical_not, @1, $2); $$.spelled_out = true; }
  | expr POWER expr { $$ = text.binary(op::power, @2, $1, $3); }
  | expr '*' expr { $$ = text.binary(op::multiply, @2, $1, $3); }
  | expr '/' expr { $$ = text.binary(op::divide, @2, $1, $3); }
  | expr '%' expr { $$ = text.binary(op::remainder, @2, $1, $3); }
  | expr '+' expr { $$ = text.binary(op::add, @2, $1, $3); }
  | expr '-' expr { $$ = text.binary(op::subtract, @2, $1, $3); }
  | expr SHIFT expr { $$ = text.binary($2, @2, $1, $3); }
  | expr EXTREME expr { $$ = text.binary($2, @2, $1, $3); }
  | expr '<' expr { $$ = text.binary(op::less, @2, $1, $3); }
  | expr ORDER expr { $$ = text.binary($2, @2, $1, $3); }
  | expr EQUALITY expr { $$ = text.binary($2, @2, $1, $3); }
  | expr '&' expr { $$ = text.binary(op::bit_and, @2, $1, $3); }
  | expr '^' expr { $$ = text.binary(op::bit_xor, @2, $1, $3); }
  | expr '|' expr { $$ = text.binary(op::bit_or, @2, $1, $3); }
  | expr AND expr { $$ = text.logical(op::logical_and, $2, @2, $1, $3); }
  | expr OR expr { $$ = text.logical(op::logical_or, $2, @2, $1, $3); }
  | expr IMPLY expr { $$ = text.logical(op::imply, true, @2, $1, $3); }
  | expr XOR expr { $$ = text.binary(op::logical_xor, @2, $1, $3); }
  // Unlike in C, the last operand takes in an assignment: `c ? u : v = 7` is `c ? u : (v = 7)`.
  | expr '?' expr ':' expr %prec ASSIGN {
      $$ = make(op::conditional, text.at(@2), list($1, $3, $5));
      text.check_precedence($$);
    }
  | expr ASSIGN expr { $$ = text.binary(op::assign, @2, $1, $3); }
  | expr MODIFY expr { $$ = text.modify(op::modify, $2, @2, $1, $3); }
  | QUANTIFIER '(' binders ')' expr %prec QUANTIFIER { $$ = text.unary($1, @1, $5); $$.bound = $3; }
  ;
