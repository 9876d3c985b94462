#include "frontend/flow.hpp"

#include <clang/AST/StmtCXX.h>

#include "frontend/names.hpp"
#include "frontend/paths.hpp"
#include "frontend/strings.hpp"

namespace label_lint {
using namespace clang;
namespace {

constexpr int max_loop_rounds = 3;

class Tracer {
 public:
  Tracer(Unit& unit, Regions& regions, const Scope& scope)
      : unit_(unit), regions_(regions), scope_(scope), conditions_(unit.ast, regions, scope.body) {}

  Flow run() {
    const auto* function = dyn_cast<FunctionDecl>(scope_.decl);
    if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(function)) initialise(constructor);
    if (function) {
      statement(scope_.body);
    } else if (const auto* value = dyn_cast<ValueDecl>(scope_.decl)) {
      construct({value->getType(), cast<Expr>(scope_.body), value->getLocation(), value});
    }
    leave(scope_.body->getEndLoc(), "the function ends");
    if (function && !imbalances_.empty() && judged_ && conditions_.kept_track() &&
        !regions_.is_half(function))
      flow_.faults.merge(imbalances_);
    return std::move(flow_);
  }

 private:
  // Regions

  Location place(SourceLocation location) { return scope_.place(unit_, location); }

  void open(SourceLocation location, const Expr* name) {
    flow_.regions.insert(place(location));
    if (name) record_label(unit_, scope_, Label::Kind::region, name, place(location));
  }

  void open_guard(const Construction& made) {
    const Arguments arguments = made.initialiser ? arguments_of(bare(made.initialiser)) : Arguments();
    const Records records = records_of(made.type);
    // Another class may add to the name that it is given.
    const bool takes_name =
        arguments.size() == 1 && !isa<CallExpr>(bare(made.initialiser)) && !records.empty() &&
        (!unit_.is_project(records.front()) || is_named(records.front(), unit_.config.regions.guards));
    open(made.location, takes_name ? arguments.front() : nullptr);
    ++guards_;
  }

  void pop(const CallExpr* call) {
    update(paths_, [&](Path& path) {
      if (!path.pushes.empty()) {
        path.pushes.pop_back();
      } else {
        imbalances_[place(callee_location(call))] = {
            scope_.name, "a path pops a region that it did not push", {}};
      }
    });
  }

  void leave(SourceLocation exit, const std::string& how) {
    std::set<Location> open;
    for (const Path& path : std::exchange(paths_, {})) {
      for (const Expr* push : path.pushes) open.insert(place(callee_location(cast<CallExpr>(push))));
    }
    if (open.empty()) return;
    RegionFault& fault = imbalances_[place(exit)] = {scope_.name, how + " with a region still pushed", {}};
    for (const Location& push : open) fault.notes.push_back({push, "pushed here"});
  }

  void raise(SourceLocation location) {
    if (thrown_) {
      thrown_->merge(paths_);
      paths_.clear();
    } else {
      leave(location, "a throw leaves the function");
    }
  }

  void check_discarded(const Expr* whole) {
    const Expr* value = bare(whole);
    if (const auto* cast = dyn_cast<ExplicitCastExpr>(value); cast && cast->getType()->isVoidType()) {
      value = bare(cast->getSubExpr());
    }
    const bool is_made = isa<CXXConstructExpr, CXXFunctionalCastExpr, CXXUnresolvedConstructExpr>(value);
    if (!is_made && !(isa<CallExpr>(value) && value->isPRValue() && !value->isTypeDependent())) return;
    if (!regions_.is_guard(value->getType())) return;
    flow_.faults[place(value->getBeginLoc())] = {
        scope_.name, "this region guard is a temporary and closes at once; give it a name", {}};
  }

  // Expressions

  Flow::Step& step(const Expr* expression) {
    Flow::Step& recorded = flow_.steps[expression];
    recorded.in_region &=
        guards_ > 0 || llvm::all_of(paths_, [](const Path& p) { return !p.pushes.empty(); });
    recorded.in_initialiser = in_initialiser_;
    return recorded;
  }

  void construct(const Construction& made) {
    if (!made.initialiser) return;
    expression(made.initialiser);
    const Expr* core = bare(made.initialiser);
    if (const auto* cast = dyn_cast<CXXFunctionalCastExpr>(core)) core = bare(cast->getSubExpr());
    const bool lacks_type =
        isa<ParenListExpr>(core) || (isa<InitListExpr>(core) && made.type->isDependentType());
    if (lacks_type) step(core).made = {made.type, core, made.location, made.variable};
    if (const auto known = flow_.steps.find(core);
        known != flow_.steps.end() && known->second.made.initialiser) {
      known->second.made.variable = made.variable;
      if (!isa<CXXTemporaryObjectExpr, CXXUnresolvedConstructExpr>(core) && core == bare(made.initialiser)) {
        known->second.made.location = made.location;
      }
    }
  }

  void call(const CallExpr* made) {
    const Mark mark = regions_.mark_of(made);
    if (mark == Mark::push) {
      open(callee_location(made), regions_.name_of(made));
      update(paths_, [&](Path& path) { path.pushes.push_back(made); });
      return;
    }
    if (mark == Mark::pop) {
      pop(made);
      return;
    }
    step(made);
    const Functions callees = callees_of(made);
    if (thrown_ && (callees.empty() || top_namespace(callees.front()) != "std")) {
      thrown_->insert(paths_.begin(), paths_.end());
    }
    if (callee_name(made) == "throw_runtime_exception") {
      raise(callee_location(made));
    } else if (!callees.empty() && llvm::all_of(callees, [](const FunctionDecl* callee) {
                 return callee->isNoReturn() || is_named(callee, "Kokkos::abort");
               })) {
      paths_.clear();
    }
  }

  void choose(const Expr* condition, const Stmt* if_true, const Stmt* if_false) {
    expression(condition);
    Paths otherwise = conditions_.assuming(paths_, condition, false);
    paths_ = conditions_.assuming(paths_, condition, true);
    branch(if_true);
    std::swap(paths_, otherwise);
    branch(if_false);
    paths_.merge(otherwise);
  }

  void branch(const Stmt* part) {
    const int outer_guards = guards_;
    expression(part);
    guards_ = outer_guards;
  }

  void expression(const Stmt* node) {
    if (!node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(node)) return;
    if (!isa<Expr>(node)) {
      statement(node);
      return;
    }
    if (const auto* lambda = dyn_cast<LambdaExpr>(node)) {
      for (const Expr* capture : lambda->capture_inits()) expression(capture);
      step(lambda);
      // When a lambda pushes or pops on the function's behalf, the order is anyone's guess.
      judged_ &= regions_.only_mark(lambda->getBody()) == Mark::none;
      return;
    }
    if (const auto* choice = dyn_cast<ConditionalOperator>(node)) {
      choose(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
      return;
    }
    const auto* binary = dyn_cast<BinaryOperator>(node);
    if (binary && binary->isLogicalOp()) {
      const bool both = binary->getOpcode() == BO_LAnd;
      choose(binary->getLHS(), both ? binary->getRHS() : nullptr, both ? nullptr : binary->getRHS());
      return;
    }
    if (const auto* omitted = dyn_cast<CXXDefaultInitExpr>(node)) expression(omitted->getExpr());
    for (const Stmt* child : node->children()) expression(child);

    if (const auto* made = dyn_cast<CallExpr>(node)) {
      call(made);
    } else if (const auto* known = dyn_cast<CXXConstructExpr>(node)) {
      step(known).made = {known->getType(), known, known->getBeginLoc()};
    } else if (const auto* dependent = dyn_cast<CXXUnresolvedConstructExpr>(node)) {
      step(dependent).made = {dependent->getTypeAsWritten(), dependent, dependent->getBeginLoc()};
    } else if (const auto* allocated = dyn_cast<CXXNewExpr>(node)) {
      if (const auto* list = dyn_cast_or_null<ParenListExpr>(allocated->getInitializer())) {
        step(list).made = {allocated->getAllocatedType(), list, allocated->getBeginLoc()};
      }
    } else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(node)) {
      step(inherited);
    } else if (const auto* thrown = dyn_cast<CXXThrowExpr>(node)) {
      raise(thrown->getThrowLoc());
    } else if (binary && binary->isAssignmentOp()) {
      conditions_.assign(paths_, variable_of(binary->getLHS()),
                         binary->getOpcode() == BO_Assign ? binary->getRHS() : nullptr);
    }
  }

  // Statements

  void initialise(const CXXConstructorDecl* constructor) {
    in_initialiser_ = true;
    for (const CXXCtorInitializer* item : constructor->inits()) {
      const FieldDecl* field = item->getAnyMember();
      const QualType type = field ? field->getType() : item->getTypeSourceInfo()->getType();
      const auto* omitted = dyn_cast<CXXDefaultInitExpr>(item->getInit());
      construct(omitted ? Construction{type, omitted->getExpr(), omitted->getField()->getLocation(), field}
                        : Construction{type, item->getInit(), item->getSourceLocation(), field});
      if (!item->isDelegatingInitializer() && held_type(type).isNull() && !type->isReferenceType() &&
          regions_.is_guard(type)) {
        ++guards_;
      }
    }
    in_initialiser_ = false;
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
      conditions_.assign(paths_, variable, start);
      const bool refers = variable->getType()->isReferenceType() && start && variable_of(start);
      if (variable->hasLocalStorage() && !refers && regions_.is_guard(made.type)) {
        open_guard(made);
      } else if (const Records records = records_of(made.type);
                 !records.empty() && records.front()->hasDefinition() && unit_.is_project(records.front())) {
        const CXXDestructorDecl* destructor = records.front()->getDestructor();
        judged_ &= !destructor || regions_.only_mark(destructor->getBody()) != Mark::pop;
      }
    }
  }

  void loop(const Expr* condition, const Stmt* body, const Expr* increment, bool endless, bool tests_first) {
    Paths exits;
    Paths continued;
    Paths* const outer_breaks = std::exchange(breaks_, &exits);
    Paths* const outer_continues = std::exchange(continues_, &continued);
    const auto test = [&] {
      expression(condition);
      // The loop changes its own condition, so only a literal says anything.
      const bool literal = condition && isa<CXXBoolLiteralExpr, IntegerLiteral>(bare(condition));
      if (!endless) exits.merge(literal ? conditions_.assuming(paths_, condition, false) : Paths(paths_));
      if (literal) paths_ = conditions_.assuming(paths_, condition, true);
    };
    if (tests_first) test();
    Paths entered;
    for (int round = 0; round < max_loop_rounds; ++round) {
      entered.insert(paths_.begin(), paths_.end());
      statement(body);
      paths_.merge(continued);
      continued.clear();
      expression(increment);
      test();
      if (std::includes(entered.begin(), entered.end(), paths_.begin(), paths_.end())) break;
    }
    paths_ = std::move(exits);
    breaks_ = outer_breaks;
    continues_ = outer_continues;
  }

  void select(const SwitchStmt* choice) {
    expression(choice->getCond());
    bool exhaustive = choice->isAllEnumCasesCovered();
    for (const SwitchCase* label = choice->getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
      exhaustive |= isa<DefaultStmt>(label);
    }
    const Paths entering = std::exchange(paths_, {});
    Paths exits = exhaustive ? Paths() : entering;
    Paths* const outer_breaks = std::exchange(breaks_, &exits);
    const Paths* const outer_cases = std::exchange(cases_, &entering);
    statement(choice->getBody());
    paths_.merge(exits);
    breaks_ = outer_breaks;
    cases_ = outer_cases;
  }

  void attempt(const CXXTryStmt* block) {
    Paths thrown;
    Paths* const outer = std::exchange(thrown_, &thrown);
    statement(block->getTryBlock());
    thrown_ = outer;
    Paths after = std::move(paths_);
    for (unsigned i = 0; i < block->getNumHandlers(); ++i) {
      paths_ = thrown;
      statement(block->getHandler(i)->getHandlerBlock());
      after.merge(paths_);
    }
    paths_ = std::move(after);
  }

  void decide(const IfStmt* choice) {
    if (choice->getInit()) statement_in_scope(choice->getInit());
    if (choice->getConditionVariableDeclStmt()) declare(choice->getConditionVariableDeclStmt());
    const Expr* condition = choice->getCond();
    if (choice->isConstexpr() && condition && !condition->isValueDependent() &&
        !condition->containsErrors() && scope_.instantiated) {
      statement(choice->getNondiscardedCase(unit_.ast).value_or(nullptr));
      return;
    }
    for (const Stmt* part : {choice->getThen(), choice->getElse()}) {
      if (const auto* value = dyn_cast_or_null<Expr>(part)) check_discarded(value);
    }
    choose(condition, choice->getThen(), choice->getElse());
  }

  void jump(Paths* target) {
    if (target) target->merge(paths_);
    paths_.clear();
  }

  /// Guards that `node` declares end with it.
  void statement(const Stmt* node) {
    const int outer_guards = guards_;
    statement_in_scope(node);
    guards_ = outer_guards;
  }

  void statement_in_scope(const Stmt* node) {
    if (!node) return;
    if (const auto* value = dyn_cast<Expr>(node)) {
      check_discarded(value);
      expression(value);
    } else if (const auto* block = dyn_cast<CompoundStmt>(node)) {
      for (const Stmt* child : block->body()) {
        isa<DeclStmt, LabelStmt, SwitchCase>(child) ? statement_in_scope(child) : statement(child);
      }
    } else if (const auto* declarations = dyn_cast<DeclStmt>(node)) {
      declare(declarations);
    } else if (const auto* choice = dyn_cast<IfStmt>(node)) {
      decide(choice);
    } else if (const auto* counted = dyn_cast<ForStmt>(node)) {
      statement_in_scope(counted->getInit());
      statement_in_scope(counted->getConditionVariableDeclStmt());
      loop(counted->getCond(), counted->getBody(), counted->getInc(), !counted->getCond(), true);
    } else if (const auto* ranged = dyn_cast<CXXForRangeStmt>(node)) {
      statement_in_scope(ranged->getInit());
      expression(ranged->getRangeInit());
      loop(nullptr, ranged->getBody(), nullptr, false, true);
    } else if (const auto* guarded = dyn_cast<WhileStmt>(node)) {
      statement_in_scope(guarded->getConditionVariableDeclStmt());
      loop(guarded->getCond(), guarded->getBody(), nullptr, false, true);
    } else if (const auto* repeated = dyn_cast<DoStmt>(node)) {
      loop(repeated->getCond(), repeated->getBody(), nullptr, false, false);
    } else if (const auto* selection = dyn_cast<SwitchStmt>(node)) {
      statement_in_scope(selection->getInit());
      statement_in_scope(selection->getConditionVariableDeclStmt());
      select(selection);
    } else if (const auto* option = dyn_cast<SwitchCase>(node)) {
      if (cases_) paths_.insert(cases_->begin(), cases_->end());
      statement_in_scope(option->getSubStmt());
    } else if (const auto* tried = dyn_cast<CXXTryStmt>(node)) {
      attempt(tried);
    } else if (const auto* exit = dyn_cast<ReturnStmt>(node)) {
      expression(exit->getRetValue());
      leave(exit->getReturnLoc(), "a return leaves the function");
    } else if (isa<BreakStmt, ContinueStmt>(node)) {
      jump(isa<BreakStmt>(node) ? breaks_ : continues_);
    } else if (const auto* go = dyn_cast<GotoStmt>(node)) {
      jump(&labels_[go->getLabel()]);
    } else if (const auto* label = dyn_cast<LabelStmt>(node)) {
      paths_.merge(labels_[label->getDecl()]);
      statement_in_scope(label->getSubStmt());
    } else if (const auto* outlined = dyn_cast<CapturedStmt>(node)) {
      statement(outlined->getCapturedStmt());
    } else {
      for (const Stmt* child : node->children()) statement(child);
    }
  }

  Unit& unit_;
  Regions& regions_;
  const Scope& scope_;
  PathConditions conditions_;
  Flow flow_;
  std::map<Location, RegionFault> imbalances_;
  Paths paths_ = {Path()};
  Paths* breaks_ = nullptr;
  Paths* continues_ = nullptr;
  Paths* thrown_ = nullptr;
  const Paths* cases_ = nullptr;
  std::map<const LabelDecl*, Paths> labels_;
  int guards_ = 0;
  bool in_initialiser_ = false;
  bool judged_ = true;
};

}  // namespace

Flow trace_flow(Unit& unit, Regions& regions, const Scope& scope) {
  return Tracer(unit, regions, scope).run();
}

}  // namespace label_lint
