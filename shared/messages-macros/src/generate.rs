//! Writes the Rust items for a catalogue.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Ident;

use crate::catalogue::{ByLanguage, Catalogue, Entries, Entry, slots};
use crate::declaration::{Declaration, TypedTable};

pub(crate) fn module(
    declaration: &Declaration,
    catalogue: &Catalogue,
) -> Result<TokenStream, String> {
    let Declaration { visibility, module, tables, .. } = declaration;
    let is_table =
        |name: &Ident| matches!(catalogue.entries.get(&name.to_string()), Some(Entry::Table(_)));
    if let Some(missing) = tables.iter().find(|table| !is_table(&table.name)) {
        return Err(format!("there is no table [{}]", missing.name));
    }
    let items = items(declaration, &catalogue.entries, None)?;
    let files = &catalogue.files;
    Ok(quote! {
        #visibility mod #module {
            #[allow(unused_imports)]
            use super::*;
            // Cargo builds again when an included file changes.
            #(const _: &str = include_str!(#files);)*
            #items
        }
    })
}

fn items(
    declaration: &Declaration,
    entries: &Entries,
    typed: Option<&TypedTable>,
) -> Result<TokenStream, String> {
    let runtime = &declaration.runtime;
    let mut items = TokenStream::new();
    for (key, entry) in entries {
        items.extend(match (entry, typed) {
            (Entry::Table(inner), _) => table(declaration, key, inner)?,
            (Entry::List(lists), _) => word_list(runtime, key, lists)?,
            (Entry::Wording(wordings), Some(typed)) => message(runtime, key, wordings, typed)?,
            (Entry::Wording(wordings), None) if slots(&wordings[0].1).is_empty() => {
                text(runtime, key, wordings)?
            }
            (Entry::Wording(wordings), None) => with_arguments(runtime, key, wordings)?,
        });
    }
    Ok(items)
}

fn table(declaration: &Declaration, key: &str, entries: &Entries) -> Result<TokenStream, String> {
    let runtime = &declaration.runtime;
    let typed = declaration.tables.iter().find(|table| table.name == key);
    let mut named = Vec::new();
    for (name, entry) in entries {
        if let Entry::Wording(wordings) = entry {
            let wordings = pairs(wordings);
            named.push(quote!((#name, #wordings)));
        }
    }
    let content = match typed {
        Some(TypedTable { subject, is_labels: true, .. }) => quote! {
            pub(crate) const LABELS: #runtime::Labels<#subject> = #runtime::Labels::new(&[#(#named),*]);
            #[test]
            fn each_variant_has_a_label() {
                #runtime::check::labels::<#subject>(&[#(#named),*]).unwrap();
            }
        },
        Some(TypedTable { subject, .. }) => {
            let items = items(declaration, entries, typed)?;
            quote! {
                #items
                #[test]
                fn each_slot_is_a_field() {
                    #runtime::check::messages::<#subject>(&[#(#named),*]).unwrap();
                }
            }
        }
        None => items(declaration, entries, None)?,
    };
    let name = identifier(key)?;
    Ok(quote! {
        pub(crate) mod #name {
            #[allow(unused_imports)]
            use super::*;
            #content
        }
    })
}

fn message(
    runtime: &TokenTree,
    key: &str,
    wordings: &ByLanguage<String>,
    typed: &TypedTable,
) -> Result<TokenStream, String> {
    let name = identifier(&key.to_uppercase())?;
    let subject = &typed.subject;
    let wordings = pairs(wordings);
    Ok(
        quote!(pub(crate) const #name: #runtime::Message<#subject> = #runtime::Message::new(#wordings);),
    )
}

fn text(
    runtime: &TokenTree,
    key: &str,
    wordings: &ByLanguage<String>,
) -> Result<TokenStream, String> {
    let name = identifier(&key.to_uppercase())?;
    let without_braces = |(code, wording): &(String, String)| {
        let plain = wording.replace("{?}", "DATA UNAVAILABLE").replace("{=", "").replace('}', "");
        (code.clone(), plain)
    };
    let plain = pairs(&wordings.iter().map(without_braces).collect());
    let wordings = pairs(wordings);
    Ok(quote!(pub(crate) const #name: #runtime::Text = #runtime::Text::new(#wordings, #plain);))
}

/// A struct with a field for each slot, so that the compiler asks for every one.
fn with_arguments(
    runtime: &TokenTree,
    key: &str,
    wordings: &ByLanguage<String>,
) -> Result<TokenStream, String> {
    let name = identifier(&key.split('_').map(capitalised).collect::<String>())?;
    let slots: Vec<_> = slots(&wordings[0].1).into_iter().collect();
    let fields: Result<Vec<_>, _> = slots.iter().map(|slot| identifier(slot)).collect();
    let fields = fields.map_err(|problem| format!("`{key}`: {problem}; give its table a type"))?;
    let wordings = pairs(wordings);
    Ok(quote! {
        pub(crate) struct #name<'a> {
            #(pub(crate) #fields: &'a dyn std::fmt::Display,)*
        }
        impl #name<'_> {
            pub(crate) fn text(&self, language: #runtime::Language) -> String {
                #runtime::fill(#wordings, language, &[#((#slots, self.#fields)),*])
            }
        }
    })
}

fn word_list(
    runtime: &TokenTree,
    key: &str,
    lists: &ByLanguage<Vec<String>>,
) -> Result<TokenStream, String> {
    let name = identifier(&key.to_uppercase())?;
    let all = lists.iter().flat_map(|(_, words)| words);
    let each = lists.iter().map(|(code, words)| quote!((#code, &[#(#words),*])));
    Ok(
        quote!(pub(crate) const #name: #runtime::Words = #runtime::Words::new(&[#(#all),*], &[#(#each),*]);),
    )
}

pub(crate) fn language_enum(codes: &[String]) -> TokenStream {
    let variant =
        |code: &String| format_ident!("{}", code.split('-').map(capitalised).collect::<String>());
    let variants: Vec<_> = codes.iter().map(variant).collect();
    let english = &variants[0];
    let others = &variants[1..];
    let other_codes = &codes[1..];
    quote! {
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[allow(missing_docs, reason = "a doc line on a variant would turn the schema's list into a oneOf")]
        #[doc = "A language that has a catalogue. Each variant is named after its code."]
        pub enum Language {
            #[default]
            #[serde(rename = "en")]
            #english,
            #(#[serde(rename = #other_codes)] #others,)*
        }

        impl Language {
            /// Every language, English first.
            pub const ALL: &[Self] = &[#(Self::#variants),*];

            /// The name of its catalogue's folder, such as `en`.
            pub fn code(self) -> &'static str {
                match self {
                    #(Self::#variants => #codes,)*
                }
            }
        }
    }
}

fn pairs(wordings: &ByLanguage<String>) -> TokenStream {
    let pairs = wordings.iter().map(|(code, wording)| quote!((#code, #wording)));
    quote!(&[#(#pairs),*])
}

fn identifier(name: &str) -> Result<Ident, String> {
    syn::parse_str(name).map_err(|_| format!("`{name}` cannot be a name in Rust"))
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
