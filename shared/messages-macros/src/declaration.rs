//! What a crate writes inside `messages!`.

use proc_macro2::TokenTree;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Token, Type, Visibility};

pub(crate) struct Declaration {
    /// The path of `questline_messages`, which the caller may not depend on by name.
    pub runtime: TokenTree,
    pub visibility: Visibility,
    pub module: Ident,
    pub topic: LitStr,
    pub tables: Vec<TypedTable>,
}

/// A table whose slots are fields of `subject`.
pub(crate) struct TypedTable {
    pub name: Ident,
    pub subject: Type,
    /// Its keys are the variants of `subject`.
    pub is_labels: bool,
}

impl Parse for Declaration {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let runtime = input.parse()?;
        let visibility = input.parse()?;
        input.parse::<Token![mod]>()?;
        let module = input.parse()?;
        input.parse::<Token![=]>()?;
        let topic = input.parse()?;
        input.parse::<Option<Token![;]>>()?;
        let tables = input.parse_terminated(TypedTable::parse, Token![,])?.into_iter().collect();
        Ok(Self { runtime, visibility, module, topic, tables })
    }
}

impl Parse for TypedTable {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let name = input.parse()?;
        input.parse::<Token![:]>()?;
        let is_labels = input.parse::<Option<Token![enum]>>()?.is_some();
        Ok(Self { name, is_labels, subject: input.parse()? })
    }
}
