//! The checks that a model states about itself.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::scope::Scope;
use crate::diagnostic::Diagnosed;
use crate::syntax::{Ast, Form, Quantifier, Tokens, parse};
use crate::text::Text;
use crate::{Check, Diagnostic, Expr, Logic, Property, PropertyKind, Span, draft};

impl Builder<'_> {
    pub(super) fn add_properties(&mut self, properties: &[draft::Property]) {
        for property in properties {
            let name = &property.name;
            if &**name == "all" || Check::BUILT_IN.iter().any(|it| it.1 == &**name) {
                let error = Diagnostic::error(
                    name.span,
                    format!("`{name}` is the name of a built-in check"),
                );
                self.problems
                    .add(error.help("give the property another name"));
            }
            if let Some(property) = self.attempt(|this| this.property(property)) {
                self.model.properties.push(property);
            }
        }
    }

    /// Adds the formulas that come from outside the file.
    pub(super) fn add_formulas(&mut self, logic: &Logic) {
        let hml = logic
            .named_hml()
            .map(|named| ("--hml", draft::PropertyKind::Hml, named));
        let ltl = logic
            .named_ltl()
            .map(|named| ("--ltl", draft::PropertyKind::Ltl, named));
        for (option, kind, (name, text)) in hml.chain(ltl) {
            let [name, text] = [&name, text].map(Text::outside);
            let property = draft::Property { name, kind, text };
            self.attempt(|this| this.add_formula(option, &property));
        }
    }

    fn add_formula(&mut self, option: &str, property: &draft::Property) -> Diagnosed<()> {
        let name = &*property.name;
        if let Some(own) = self.model.properties.iter().find(|it| it.name == name) {
            let message = format!("`{option}` adds a check named `{name}`, and the model has one");
            return Err(Diagnostic::error(own.span, message).help("give the property another name"));
        }
        let context = format!("cannot read `{option}`");
        let property = self.property(property).map_err(|it| it.outside(&context))?;
        self.model.properties.push(property);
        Ok(())
    }

    fn property(&self, property: &draft::Property) -> Diagnosed<Property> {
        let (kind, mut premises) = (self.claim(property)?, BTreeMap::new());
        if let PropertyKind::Invariant(_) = kind {
            let claim = parse(&property.text, Tokens::expression)?;
            self.add_premises(&claim, &Scope::default(), &[], &mut premises)?;
        }
        Ok(Property {
            name: property.name.to_string(),
            text: property.text.to_string(),
            span: property.text.span,
            kind,
            premises: premises.into_values().map(Expr::Any).collect(),
        })
    }

    /// Collects, for each written `implies` or `all` that a claim rests on, the conditions under
    /// which its copies demand anything. `outer` are the premises around it.
    fn add_premises(
        &self,
        claim: &Ast,
        scope: &Scope,
        outer: &[Expr],
        premises: &mut BTreeMap<(Span, String), Vec<Expr>>,
    ) -> Diagnosed<()> {
        let key = || (claim.text.span, claim.text.to_string());
        if let Form::And(parts) = &claim.form {
            parts
                .iter()
                .try_for_each(|part| self.add_premises(part, scope, outer, premises))?;
        } else if let Form::Implies(sides) = &claim.form {
            let premise = self.typed(&sides[0], true, scope)?;
            let copies = premises.entry(key()).or_default();
            if premise != Expr::Constant(0) {
                let all = [outer, &[premise]].concat();
                copies.push(Expr::All(all.clone()));
                self.add_premises(&sides[1], scope, &all, premises)?;
            }
        } else if let Form::Over(Quantifier::All, over, body) = &claim.form {
            let values = self.values(over, scope)?;
            let copies = premises.entry(key()).or_default();
            copies.extend((copies.is_empty() && !values.is_empty()).then_some(Expr::Constant(1)));
            for value in values {
                self.add_premises(body, &scope.with(&over.name, value), outer, premises)?;
            }
        }
        Ok(())
    }

    fn claim(&self, property: &draft::Property) -> Diagnosed<PropertyKind> {
        let condition = || {
            self.typed(
                &parse(&property.text, Tokens::expression)?,
                true,
                &Scope::default(),
            )
        };
        Ok(match property.kind {
            draft::PropertyKind::Hml | draft::PropertyKind::Ltl if self.model.is_timed() => {
                let message = "`hml` and `ltl` cannot be checked in a model with clocks";
                let help = "use an `invariant`, a `reachable` or an `order`";
                return Err(Diagnostic::error(property.text.span, message).help(help));
            }
            draft::PropertyKind::Invariant => PropertyKind::Invariant(condition()?),
            draft::PropertyKind::Reachable => PropertyKind::Reachable(condition()?),
            draft::PropertyKind::Order => PropertyKind::Order(self.monitor(&property.text)?),
            draft::PropertyKind::Hml => self.hml(&property.text)?,
            draft::PropertyKind::Ltl => self.ltl(&property.text)?,
        })
    }
}
