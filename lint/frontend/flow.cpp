#include "frontend/flow.hpp"

#include <clang/AST/StmtCXX.h>

#include "frontend/arguments.hpp"
#include "frontend/conditions.hpp"
#include "frontend/names.hpp"
#include "frontend/strings.hpp"

namespace label_lint {
using namespace clang;
namespace {

class Tracer {
  using Kind = Step::Kind;

 public:
  Tracer(Unit& unit, Regions& regions, const Scope& scope) : unit_(unit), regions_(regions), scope_(scope) {}

  Flow run() {
    const auto* function = dyn_cast<FunctionDecl>(scope_.decl);
    if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(function)) initialise(constructor);
    if (function) {
      statement(scope_.body);
    } else if (const auto* value = dyn_cast<ValueDecl>(scope_.decl)) {
      construct({value->getType(), cast<Expr>(scope_.body), value->getLocation(), value});
    }
    flow_.steps.where = scope_.place(unit_, scope_.body->getEndLoc());
    flow_.steps.parts = std::move(steps_);
    return std::move(flow_);
  }

 private:
  // Steps

  Step& emit(Kind kind, SourceLocation location = {}) {
    Step& step = steps_.emplace_back();
    step.kind = kind;
    if (location.isValid()) step.where = scope_.place(unit_, location);
    return step;
  }

  /// The steps that `trace` emits, as one.
  template <class Trace>
  Step gather(Kind kind, const Trace& trace) {
    std::vector<Step> outer = std::exchange(steps_, {});
    trace();
    Step step;
    step.kind = kind;
    step.parts = std::exchange(steps_, std::move(outer));
    return step;
  }

  Step block_of(const Stmt* node) {
    return gather(Kind::block, [&] { statement(node); });
  }
  Step value_of(const Expr* value) {
    return gather(Kind::block, [&] { expression(value); });
  }

  /// The same for equal conditions, and for one label.
  unsigned number_of(const llvm::FoldingSetNodeID& id) {
    return numbers_.try_emplace(id, numbers_.size()).first->second;
  }

  // Expressions

  Flow::Event& event(const Expr* expression) {
    const auto number = static_cast<unsigned>(flow_.events.size());
    Flow::Event& recorded =
        flow_.events.insert({expression, {number, in_initialiser_, in_throw_, false, {}}}).first->second;
    emit(Kind::call).number = recorded.step;
    return recorded;
  }

  void construct(const Construction& made) {
    if (!made.initialiser) return;
    expression(made.initialiser);
    const Expr* core = bare(made.initialiser);
    if (const auto* cast = dyn_cast<CXXFunctionalCastExpr>(core)) core = bare(cast->getSubExpr());
    const bool lacks_type =
        isa<ParenListExpr>(core) || (isa<InitListExpr>(core) && made.type->isDependentType());
    if (lacks_type) event(core).made = {made.type, core, made.location, made.variable};
    if (const auto known = flow_.events.find(core);
        known != flow_.events.end() && known->second.made.initialiser) {
      known->second.made.variable = made.variable;
      if (!isa<CXXTemporaryObjectExpr, CXXUnresolvedConstructExpr>(core) && core == bare(made.initialiser)) {
        known->second.made.location = made.location;
      }
    }
  }

  void record_name(const Expr* name, const Location& owner) {
    if (name) record_label(unit_, scope_, Label::Kind::region, name, owner);
  }

  void call(const CallExpr* made) {
    if (const auto mark = regions_.mark_of(made)) {
      Step& step = emit(*mark, callee_location(made));
      step.flag = passes_name(made);
      if (*mark == Kind::push) record_name(Regions::name_of(made), step.where);
      return;
    }
    event(made);
    const Functions callees = callees_of(made);
    if (open_attempts_ > 0 && (callees.empty() || top_namespace(callees.front()) != "std"))
      emit(Kind::may_throw);
    if (callee_name(made) == "throw_runtime_exception") {
      emit(Kind::throws, callee_location(made));
    } else if (never_returns(callees)) {
      emit(Kind::stops);
    }
  }

  void choose(const Expr* condition, Step if_true, Step if_false) {
    Step& branch = emit(Kind::branch);
    branch.parts.push_back(std::move(if_true));
    branch.parts.push_back(std::move(if_false));
    const Condition read = condition ? read_condition(condition, unit_.ast) : Condition();
    branch.number = number_of(read.test);
    branch.flag = !read.negated;
    if (read.constant) branch.value = *read.constant != read.negated;
    if (infallible_.contains(condition)) branch.value = true;
  }

  void assign(const VarDecl* variable, const Expr* value) {
    if (!variable) return;
    Step& step = emit(Kind::assign);
    step.number = number_of(test_of(variable));
    if (const auto* literal = value ? dyn_cast<CXXBoolLiteralExpr>(bare(value)) : nullptr)
      step.value = literal->getValue();
  }

  void expression(const Stmt* node) {
    if (!node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(node)) return;
    if (!isa<Expr>(node)) {
      steps_.push_back(block_of(node));
      return;
    }
    if (const auto* lambda = dyn_cast<LambdaExpr>(node)) {
      for (const Expr* capture : lambda->capture_inits()) expression(capture);
      event(lambda);
      emit(Kind::lambda).key = unit_.target(lambda->getCallOperator()).exact;
      return;
    }
    if (const auto* choice = dyn_cast<ConditionalOperator>(node)) {
      expression(choice->getCond());
      Step if_true = value_of(choice->getTrueExpr());
      choose(choice->getCond(), std::move(if_true), value_of(choice->getFalseExpr()));
      return;
    }
    const auto* binary = dyn_cast<BinaryOperator>(node);
    if (binary && binary->isLogicalOp()) {
      expression(binary->getLHS());
      Step right = value_of(binary->getRHS());
      binary->getOpcode() == BO_LAnd ? choose(binary->getLHS(), std::move(right), {})
                                     : choose(binary->getLHS(), {}, std::move(right));
      return;
    }
    if (const auto* omitted = dyn_cast<CXXDefaultInitExpr>(node)) expression(omitted->getExpr());
    const bool was_in_throw = std::exchange(in_throw_, in_throw_ || isa<CXXThrowExpr>(node));
    for (const Stmt* child : node->children()) expression(child);
    in_throw_ = was_in_throw;

    if (const auto* made = dyn_cast<CallExpr>(node)) {
      call(made);
    } else if (const auto* known = dyn_cast<CXXConstructExpr>(node)) {
      event(known).made = {known->getType(), known, known->getBeginLoc()};
    } else if (const auto* dependent = dyn_cast<CXXUnresolvedConstructExpr>(node)) {
      event(dependent).made = {dependent->getTypeAsWritten(), dependent, dependent->getBeginLoc()};
    } else if (const auto* allocated = dyn_cast<CXXNewExpr>(node)) {
      if (const auto* list = dyn_cast_or_null<ParenListExpr>(allocated->getInitializer())) {
        event(list).made = {allocated->getAllocatedType(), list, allocated->getBeginLoc()};
      }
    } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(node)) {
      event(inherited);
    } else if (const auto* thrown = dyn_cast<CXXThrowExpr>(node)) {
      emit(Kind::throws, thrown->getThrowLoc());
    } else if (binary && binary->isAssignmentOp()) {
      assign(variable_of(binary->getLHS()), binary->getOpcode() == BO_Assign ? binary->getRHS() : nullptr);
    }
  }

  // Statements

  void discard(const Expr* whole) {
    expression(whole);
    const Expr* value = bare(whole);
    if (const auto* cast = dyn_cast<ExplicitCastExpr>(value); cast && cast->getType()->isVoidType()) {
      value = bare(cast->getSubExpr());
    }
    if (const auto known = flow_.events.find(value); known != flow_.events.end())
      known->second.is_statement = true;
    const bool is_made = isa<CXXConstructExpr, CXXFunctionalCastExpr, CXXUnresolvedConstructExpr>(value);
    if (!is_made && !(isa<CallExpr>(value) && value->isPRValue() && !value->isTypeDependent())) return;
    if (const auto key = regions_.guard_key(value->getType()))
      emit(Kind::temporary, value->getBeginLoc()).key = *key;
  }

  void initialise(const CXXConstructorDecl* constructor) {
    in_initialiser_ = true;
    for (const CXXCtorInitializer* item : constructor->inits()) {
      const FieldDecl* field = item->getAnyMember();
      const QualType type = field ? field->getType() : item->getTypeSourceInfo()->getType();
      const auto* omitted = dyn_cast<CXXDefaultInitExpr>(item->getInit());
      construct(omitted ? Construction{type, omitted->getExpr(), omitted->getField()->getLocation(), field}
                        : Construction{type, item->getInit(), item->getSourceLocation(), field});
      if (item->isDelegatingInitializer() || !held_type(type).isNull() || type->isReferenceType()) continue;
      if (const auto key = regions_.guard_key(type)) emit(Kind::member).key = *key;
    }
    in_initialiser_ = false;
  }

  void hold(const Construction& made, Key key) {
    const Arguments arguments = made.initialiser ? arguments_of(bare(made.initialiser)) : Arguments();
    Step& step = emit(Kind::variable, made.location);
    step.key = key;
    step.flag = !arguments.empty() && role_of(arguments.front()) == Role::text;
    // Another class may add to the name that it is given.
    if (key == 0 && arguments.size() == 1 && !isa<CallExpr>(bare(made.initialiser)))
      record_name(arguments.front(), step.where);
  }

  void declare(const DeclStmt* declarations) {
    for (const Decl* decl : declarations->decls()) {
      if (isa<CXXRecordDecl>(decl)) flow_.local_classes.push_back(decl);
      const auto* variable = dyn_cast<VarDecl>(decl);
      if (!variable) continue;
      const Expr* start = variable->getInit();
      const bool deduced =
          start && variable->getType()->isDependentType() && variable->getType()->getContainedAutoType();
      const Construction made{deduced ? type_of(start) : variable->getType(), start, variable->getLocation(),
                              variable};
      construct({variable->getType(), start, made.location, variable});
      assign(variable, start);
      const bool refers = variable->getType()->isReferenceType() && start &&
                          (variable_of(start) || (!start->isTypeDependent() && bare(start)->isLValue()));
      if (!variable->hasLocalStorage() || refers) continue;
      if (const auto key = regions_.guard_key(made.type)) hold(made, *key);
    }
  }

  void loop(const Expr* condition, const Stmt* body, const Expr* increment, bool endless, bool tests_first) {
    Step step;
    step.kind = Kind::loop;
    step.flag = tests_first;
    // The loop changes its own condition, so only a literal says anything.
    if (condition && isa<CXXBoolLiteralExpr, IntegerLiteral>(bare(condition)))
      step.value = read_condition(condition, unit_.ast).constant;
    if (endless) step.value = true;
    step.parts.push_back(value_of(condition));
    step.parts.push_back(block_of(body));
    step.parts.push_back(value_of(increment));
    steps_.push_back(std::move(step));
  }

  void select(const SwitchStmt* choice) {
    expression(choice->getCond());
    Step step = gather(Kind::selection, [&] { steps_.push_back(block_of(choice->getBody())); });
    step.flag = choice->isAllEnumCasesCovered();
    for (const SwitchCase* label = choice->getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
      step.flag |= isa<DefaultStmt>(label);
    }
    steps_.push_back(std::move(step));
  }

  void attempt(const CXXTryStmt* block) {
    steps_.push_back(gather(Kind::attempt, [&] {
      ++open_attempts_;
      steps_.push_back(block_of(block->getTryBlock()));
      --open_attempts_;
      for (unsigned i = 0; i < block->getNumHandlers(); ++i)
        steps_.push_back(block_of(block->getHandler(i)->getHandlerBlock()));
    }));
  }

  void decide(const IfStmt* choice) {
    statement(choice->getInit());
    statement(choice->getConditionVariableDeclStmt());
    const Expr* condition = choice->getCond();
    if (choice->isConstexpr() && condition && !condition->isValueDependent() &&
        !condition->containsErrors() && scope_.instantiated) {
      statement(choice->getNondiscardedCase(unit_.ast).value_or(nullptr));
      return;
    }
    if (const IfStmt* last = end_of_exhaustive_chain(choice, unit_.ast)) infallible_.insert(last->getCond());
    expression(condition);
    Step if_true = block_of(choice->getThen());
    choose(condition, std::move(if_true), block_of(choice->getElse()));
  }

  unsigned number_of(const LabelDecl* label) {
    llvm::FoldingSetNodeID id;
    id.AddPointer(label);
    return number_of(id);
  }

  void statement(const Stmt* node) {
    if (!node) return;
    if (const auto* value = dyn_cast<Expr>(node)) {
      discard(value);
    } else if (const auto* block = dyn_cast<CompoundStmt>(node)) {
      for (const Stmt* child : block->body()) {
        isa<DeclStmt, LabelStmt, SwitchCase, Expr>(child) ? statement(child)
                                                          : steps_.push_back(block_of(child));
      }
    } else if (const auto* declarations = dyn_cast<DeclStmt>(node)) {
      declare(declarations);
    } else if (const auto* choice = dyn_cast<IfStmt>(node)) {
      decide(choice);
    } else if (const auto* counted = dyn_cast<ForStmt>(node)) {
      statement(counted->getInit());
      statement(counted->getConditionVariableDeclStmt());
      loop(counted->getCond(), counted->getBody(), counted->getInc(), !counted->getCond(), true);
    } else if (const auto* ranged = dyn_cast<CXXForRangeStmt>(node)) {
      statement(ranged->getInit());
      expression(ranged->getRangeInit());
      loop(nullptr, ranged->getBody(), nullptr, false, true);
    } else if (const auto* guarded = dyn_cast<WhileStmt>(node)) {
      statement(guarded->getConditionVariableDeclStmt());
      loop(guarded->getCond(), guarded->getBody(), nullptr, false, true);
    } else if (const auto* repeated = dyn_cast<DoStmt>(node)) {
      loop(repeated->getCond(), repeated->getBody(), nullptr, false, false);
    } else if (const auto* selection = dyn_cast<SwitchStmt>(node)) {
      statement(selection->getInit());
      statement(selection->getConditionVariableDeclStmt());
      select(selection);
    } else if (const auto* option = dyn_cast<SwitchCase>(node)) {
      emit(Kind::option);
      isa<CompoundStmt>(option->getSubStmt()) ? steps_.push_back(block_of(option->getSubStmt()))
                                              : statement(option->getSubStmt());
    } else if (const auto* tried = dyn_cast<CXXTryStmt>(node)) {
      attempt(tried);
    } else if (const auto* exit = dyn_cast<ReturnStmt>(node)) {
      expression(exit->getRetValue());
      emit(Kind::returns, exit->getReturnLoc());
    } else if (isa<BreakStmt, ContinueStmt>(node)) {
      emit(isa<BreakStmt>(node) ? Kind::breaks : Kind::continues);
    } else if (const auto* go = dyn_cast<GotoStmt>(node)) {
      emit(Kind::jumps).number = number_of(go->getLabel());
    } else if (const auto* label = dyn_cast<LabelStmt>(node)) {
      emit(Kind::destination).number = number_of(label->getDecl());
      statement(label->getSubStmt());
    } else if (const auto* outlined = dyn_cast<CapturedStmt>(node)) {
      statement(outlined->getCapturedStmt());
    } else {
      for (const Stmt* child : node->children()) steps_.push_back(block_of(child));
    }
  }

  Unit& unit_;
  Regions& regions_;
  const Scope& scope_;
  Flow flow_;
  std::vector<Step> steps_;  // of the innermost part that is being traced
  std::map<llvm::FoldingSetNodeID, unsigned> numbers_;
  llvm::DenseSet<const Expr*> infallible_;
  int open_attempts_ = 0;
  bool in_initialiser_ = false;
  bool in_throw_ = false;
};

}  // namespace

Flow trace_flow(Unit& unit, Regions& regions, const Scope& scope) {
  return Tracer(unit, regions, scope).run();
}

}  // namespace label_lint
