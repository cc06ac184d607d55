//! Parameters, messages and variables.

use super::builder::{Builder, within};
use super::scope::{Meaning, Scope};
use crate::diagnostic::Diagnosed;
use crate::syntax::{Tokens, parse};
use crate::text::Text;
use crate::{
    Diagnostic, MachineId, Message, MessageId, Overrides, Parameter, Span, Type, Variable,
    VariableId, draft, limits,
};

impl Builder<'_> {
    pub(super) fn read_constant(
        &self,
        text: &Text,
        is_bool: bool,
        scope: &Scope,
    ) -> Diagnosed<i64> {
        self.constant(&parse(text, Tokens::expression)?, is_bool, scope)
    }

    /// The size of an array.
    pub(super) fn read_size(&self, text: &Text, scope: &Scope) -> Diagnosed<usize> {
        let size = self.read_constant(text, false, scope)?;
        let negative =
            |_| Diagnostic::error(text.span, format!("an array cannot have {size} elements"));
        usize::try_from(size).map_err(negative)
    }

    fn read_type(&self, text: &Text, scope: &Scope) -> Diagnosed<Type> {
        if text.eq_ignore_ascii_case("bool") {
            return Ok(Type::BOOL);
        }
        let error = |problem: &str| Diagnostic::error(text.span, format!("`{text}` {problem}"));
        if !text.contains("..") {
            return Err(error("is not a type").help("a type is `bool` or a range, such as `0..3`"));
        }
        let [low, high] = parse(text, Tokens::range)?;
        let (low, high) = (self.integer(&low, scope)?, self.integer(&high, scope)?);
        if low > high {
            Err(error(&format!("is {low}..{high}, which has no values")))
        } else if high.abs_diff(low) > limits::VALUES {
            Err(error("has more than 2^32 values"))
        } else {
            Ok(Type {
                low,
                high,
                is_bool: false,
            })
        }
    }

    /// Gives a name its meaning, in a machine or in the whole model.
    pub(super) fn define(
        &mut self,
        name: &Text,
        owner: Option<MachineId>,
        meaning: Diagnosed<Meaning>,
    ) {
        let meaning = meaning.unwrap_or_else(|error| {
            self.problems.add(error.clone());
            Meaning::Failed(Box::new(error))
        });
        if let (Some(_), Some((_, outer))) = (owner, self.globals.get(&**name)) {
            let warning = Diagnostic::warning(
                name.span,
                format!("this machine's `{name}` hides the shared one"),
            );
            self.problems.add(warning.related(*outer, "declared here"));
        }
        let names = owner.map_or(&mut self.globals, |owner| &mut self.locals[owner]);
        if let Some((_, first)) = names.insert(name.to_string(), (meaning, name.span)) {
            self.problems.add(Diagnostic::repeated(name, first));
        }
    }

    pub(super) fn declare_parameters(
        &mut self,
        parameters: &[(Text, Text)],
        overrides: &Overrides,
    ) {
        let outside = Text::outside;
        let placeless = |name: &str, value: &str, error: Diagnostic| {
            error.outside(&format!("cannot set {name}={value}"))
        };
        let known = || parameters.iter().map(|(name, _)| &**name);
        for (name, value) in &overrides.parameters {
            if !known().any(|known| known == &*outside(name)) {
                let error = Diagnostic::unknown("parameter", &outside(name), known());
                self.problems.add(placeless(name, value, error));
            }
        }
        for (name, text) in parameters {
            if self.problems.is_full() {
                break;
            }
            let setting = overrides
                .parameters
                .iter()
                .rfind(|(set, _)| *outside(set) == **name);
            let given = setting.map_or(text.clone(), |(_, value)| outside(value));
            if let Some(meaning) = self.free_meaning(name, &given, overrides) {
                self.define(name, None, Ok(meaning));
                continue;
            }
            let value = self
                .read_constant(&given, false, &Scope::default())
                .map_err(|error| match setting {
                    Some((_, value)) => placeless(name, value, error),
                    None => error,
                });
            if let Ok(value) = value {
                self.model.parameters.push(Parameter {
                    name: name.to_string(),
                    value,
                });
            }
            self.define(name, None, value.map(Meaning::Constant));
        }
    }

    pub(super) fn declare_messages(&mut self, messages: &[(Text, Vec<Text>)]) {
        let corrupt = self.message("corrupt");
        for (name, types) in messages {
            if self.problems.is_full() {
                break;
            }
            let message = self.message(name);
            let fields = match types
                .iter()
                .map(|text| self.read_type(text, &Scope::default()))
                .collect::<Diagnosed<Vec<_>>>()
            {
                Ok(fields) if message == corrupt && !fields.is_empty() => Err(Diagnostic::error(
                    name.span,
                    "`corrupt` is what a corrupting channel delivers, and has no values",
                )),
                fields => fields,
            };
            self.model.messages[message].fields =
                self.problems.keep(fields.clone()).unwrap_or_default();
            self.declared_messages
                .insert(name.to_string(), fields.map(|_| message));
        }
    }

    /// The message of that name, which is made if it is new.
    pub(super) fn message(&mut self, name: &str) -> MessageId {
        let new = || {
            self.model.messages.push(Message {
                name: name.to_owned(),
                fields: Vec::new(),
            })
        };
        *self.messages.entry(name.to_owned()).or_insert_with(new)
    }

    pub(super) fn declare_variables(
        &mut self,
        variables: &[draft::Variable],
        owner: Option<MachineId>,
    ) {
        for variable in variables {
            if self.problems.is_full() || self.variable_elements > limits::VARIABLES {
                break;
            }
            let array = variable.key.bracketed("[", "]");
            let (name, size) = array.map_or((variable.key.clone(), None), |(name, size)| {
                (name, Some(size))
            });
            let declared = self.variable(variable, &name, size.as_ref(), owner);
            self.define(&name, owner, declared.map(Meaning::Variable));
        }
    }

    fn variable(
        &mut self,
        variable: &draft::Variable,
        name: &Text,
        size: Option<&Text>,
        owner: Option<MachineId>,
    ) -> Diagnosed<VariableId> {
        let scope = Scope::of(owner);
        let length = size.map(|size| self.read_size(size, &scope)).transpose()?;
        self.variable_elements = self
            .variable_elements
            .saturating_add(length.unwrap_or(1).max(1));
        within(
            self.variable_elements,
            limits::VARIABLES,
            "variables, with arrays counted in full",
            variable.key.span,
        )?;
        let ty = match &variable.ty {
            Some(text) => self.read_type(text, &scope)?,
            None => return Err(self.earlier_error(name.span)),
        };
        let mut initial = ty.low;
        if let Some(text) = &variable.initial {
            initial = self.read_constant(text, ty.is_bool, &scope)?;
            if !ty.contains(initial) {
                let message = format!(
                    "`{name}` cannot start at {initial}: its type is {}..{}",
                    ty.low, ty.high
                );
                return Err(Diagnostic::error(text.span, message));
            }
        }
        Ok(self.model.variables.push(Variable {
            name: name.to_string(),
            owner,
            length,
            ty,
            initial,
        }))
    }

    /// An error that is already reported, for what the reader had to leave out.
    fn earlier_error(&self, span: Span) -> Diagnostic {
        let first = self.problems.errors.first().cloned();
        first.unwrap_or_else(|| Diagnostic::error(span, "this is incomplete"))
    }
}
