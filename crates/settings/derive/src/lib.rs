//! The `#[settings]` attribute. It is documented, and re-exported, in `shadowlab-settings`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Expr, Fields, Ident, Item, ItemEnum, ItemStruct, LitStr, Result, parse_quote};

#[proc_macro_attribute]
pub fn settings(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let expanded = match syn::parse_macro_input!(item as Item) {
        Item::Struct(item) => group(item),
        Item::Enum(item) => choice(item),
        other => Err(syn::Error::new_spanned(other, "#[settings] goes on a struct or an enum")),
    };
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// What `#[setting(...)]` and the doc comment say of one field or variant.
struct Declaration {
    info: TokenStream,
    default: Option<Expr>,
    when: Option<Expr>,
    is_unlisted: bool,
}

impl Declaration {
    /// Reads the declaration, and takes its attribute off the item.
    fn take(name: &Ident, attributes: &mut Vec<Attribute>) -> Result<Self> {
        let help = first_paragraph(attributes);
        if help.is_empty() {
            return Err(syn::Error::new_spanned(name, "a setting needs a doc comment, which is its help"));
        }
        let mut label = sentence_case(&name.to_string());
        let (mut default, mut when, mut fields) = (None, None, Vec::new());
        let mut is_unlisted = false;
        for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("setting")) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.require_ident()?.to_string().as_str() {
                    "default" => default = Some(meta.value()?.parse()?),
                    "when" => when = Some(meta.value()?.parse()?),
                    "label" => label = meta.value()?.parse::<LitStr>()?.value(),
                    "advanced" => fields.push(quote!(advanced: true)),
                    "heading" => fields.push(quote!(heading: true)),
                    "by_hand" => fields.push(quote!(by_hand: true)),
                    "shared" => fields.push(quote!(shared: true)),
                    "unlisted" => is_unlisted = true,
                    "role" => {
                        let role: Ident = meta.value()?.parse()?;
                        fields.push(quote!(role: Some(::shadowlab_settings::Role::#role)));
                    }
                    "lights" => {
                        let lights: Ident = meta.value()?.parse()?;
                        fields.push(quote!(lights: Some(::shadowlab_settings::Lights::#lights)));
                    }
                    "start" => {
                        let start: Expr = meta.value()?.parse()?;
                        fields.push(quote!(start: (#start) as f64));
                    }
                    "unit" => {
                        let unit: Ident = meta.value()?.parse()?;
                        fields.push(quote!(unit: ::shadowlab_settings::Unit::#unit));
                    }
                    "scale" => {
                        let scale: Ident = meta.value()?.parse()?;
                        fields.push(quote!(scale: ::shadowlab_settings::Scale::#scale));
                    }
                    "range" => {
                        let syn::ExprRange { start, end, .. } = meta.value()?.parse()?;
                        fields.push(quote!(min: (#start) as f64, max: (#end) as f64));
                    }
                    _ => {
                        return Err(
                            meta.error("expected default, when, label, advanced, heading, by_hand, shared, unlisted, role, lights, start, unit, scale or range")
                        );
                    }
                }
                Ok(())
            })?;
        }
        let name = name.to_string();
        let info = quote!(::shadowlab_settings::Info {
            #(#fields,)* ..::shadowlab_settings::Info::new(#name, #label, #help)
        });
        Ok(Self { info, default, when, is_unlisted })
    }
}

fn first_paragraph(attributes: &[Attribute]) -> String {
    let lines =
        attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(|attribute| match &attribute
            .meta
            .require_name_value()
            .ok()?
            .value
        {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        });
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `NormalOffset` and `normal_offset` both become `Normal offset`.
fn sentence_case(name: &str) -> String {
    let mut label = String::new();
    for (at, letter) in name.char_indices() {
        match letter {
            _ if at == 0 => label.push(letter.to_ascii_uppercase()),
            '_' => label.push(' '),
            'A'..='Z' => label.extend([' ', letter.to_ascii_lowercase()]),
            _ => label.push(letter),
        }
    }
    label
}

fn group(mut item: ItemStruct) -> Result<TokenStream> {
    let group = &item.ident;
    let (mut defaults, mut readers, mut conditions, mut fields) = (vec![], vec![], vec![], vec![]);
    for field in &mut item.fields {
        let name = field.ident.clone().ok_or_else(|| syn::Error::new_spanned(&field, "a setting needs a name"))?;
        let Declaration { info, default, when, is_unlisted } = Declaration::take(&name, &mut field.attrs)?;
        let (kind, reader, applies) = (&field.ty, format_ident!("read_{name}"), format_ident!("{name}_applies"));
        let default = default.unwrap_or_else(|| parse_quote!(Default::default()));
        let when = when.unwrap_or_else(|| parse_quote!(true));
        defaults.push(quote!(#name: #default));
        if is_unlisted {
            continue;
        }
        readers.push(quote! {
            fn #reader<'de, D: ::serde::Deserializer<'de>>(from: D) -> ::std::result::Result<#kind, D::Error> {
                ::shadowlab_settings::read_checked(from, &#info)
            }
        });
        conditions.push(quote!(let #applies = #when;));
        fields.push(quote!(::shadowlab_settings::Field {
            info: const { &#info }, applies: #applies, value: ::shadowlab_settings::Setting::value(&mut self.#name)
        }));
        let reader_path = format!("{group}::{reader}");
        field.attrs.push(parse_quote!(#[serde(deserialize_with = #reader_path)]));
    }
    Ok(quote! {
        #[derive(Clone, Debug, PartialEq, ::serde::Serialize, ::serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #item

        impl #group { #(#readers)* }

        impl Default for #group {
            fn default() -> Self { Self { #(#defaults),* } }
        }

        impl ::shadowlab_settings::Setting for #group {
            fn value(&mut self) -> ::shadowlab_settings::Value<'_> {
                #(#conditions)*
                ::shadowlab_settings::Value::Group(vec![#(#fields),*])
            }
        }
    })
}

fn choice(mut item: ItemEnum) -> Result<TokenStream> {
    let choice = &item.ident;
    let (mut infos, mut selected, mut fresh, mut fields) = (vec![], vec![], vec![], vec![]);
    for (index, variant) in item.variants.iter_mut().enumerate() {
        let name = &variant.ident;
        infos.push(Declaration::take(name, &mut variant.attrs)?.info);
        selected.push(quote!(Self::#name { .. } => #index));
        if matches!(variant.fields, Fields::Unit) {
            fresh.push(quote!(#index => *self = Self::#name));
            fields.push(quote!(Self::#name => Vec::new()));
        } else {
            fresh.push(quote!(#index => *self = Self::#name(Default::default())));
            fields.push(quote!(Self::#name(group) => ::shadowlab_settings::Setting::value(group).into_fields()));
        }
    }
    let plain = item.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit));
    let copy = plain.then(|| quote!(#[derive(Copy, Eq, Hash)]));
    Ok(quote! {
        #[derive(Clone, Debug, PartialEq, ::serde::Serialize, ::serde::Deserialize)]
        #copy
        #item

        impl ::shadowlab_settings::Choice for #choice {
            fn options(&self) -> &'static [::shadowlab_settings::Info] { const { &[#(#infos),*] } }
            fn selected(&self) -> usize { match self { #(#selected),* } }
            fn select(&mut self, index: usize) {
                match index {
                    _ if index == self.selected() => {}
                    #(#fresh,)*
                    _ => {}
                }
            }
            fn fields(&mut self) -> Vec<::shadowlab_settings::Field<'_>> { match self { #(#fields),* } }
        }

        impl ::shadowlab_settings::Setting for #choice {
            fn value(&mut self) -> ::shadowlab_settings::Value<'_> { ::shadowlab_settings::Value::Choice(self) }
        }
    })
}
