// @ts-check
import { CHECK_CORRECTIONS } from './check-corrections.mjs';

/**
 * @typedef {object} Correction
 * @property {string} file The transcript.
 * @property {string} call The start of the call's line, with its `>` or `$`.
 * @property {string} was Text of the released answer.
 * @property {string} is What stands in its place today.
 * @property {string} why What was wrong with it.
 */

/** @type {(file: string, call: string) => (is: string) => Correction} */
const annotated = (file, call) => (is) => ({
  file,
  call,
  was: is.replaceAll('?', ''),
  is,
  why: 'The library declares the type as nullable.',
});

const [DISCOUNT, PERCENTAGE, VOUCHER] = [
  'L4-8 Shop.Domain.Pricing: public abstract record Discount',
  'L10-13 Shop.Domain.Pricing: public sealed record PercentageDiscount(decimal Percent) : Discount',
  'L15-18 Shop.Domain.Pricing: public sealed record VoucherDiscount(Money Value) : Discount',
].map((brief) => `src/Shop.Domain/Pricing/Discount.cs ${brief}`);

/**
 * Each wrong answer of the release that has been corrected since. Nothing else may differ.
 * @type {Correction[]}
 */
export const CORRECTIONS = [
  ...CHECK_CORRECTIONS,
  {
    file: 'transcripts/depot-analyze.txt',
    call: '> find_dead_code {"includePublic": true}',
    was: '< Core/Crates.cs L15-23',
    is: '< Core/Builds.cs L7-7 Depot.Builds: public class OnEight\n< Core/Crates.cs L15-23',
    why: 'Code that only another of the frameworks compiles was overlooked.',
  },
  {
    file: 'transcripts/shop-types.txt',
    call: '> get_class_documentation {"typeDeclaration": "Money"}',
    was: [
      '< (no match)',
      '| candidates :',
      '| src/Shop.Domain/Money.cs L4-15 Shop.Domain: public readonly record struct Money(decimal Amount)',
      '| src/Shop.Domain/Money.cs L17-22 Shop.Domain: public static class MoneyExtensions',
    ].join('\n'),
    is: [
      '< path : src/Shop.Domain/Money.cs L4-15',
      '| desc :',
      '| <summary>An amount in euros.</summary>',
      '| namespace : Shop.Domain',
      '| signature : public readonly record struct Money(decimal Amount)',
      '| body :',
      '| public static readonly Money Zero',
      '| public override string ToString()',
      '| public static Money operator +(Money left, Money right)',
      '| public static Money operator -(Money left, Money right)',
      '| public static Money operator *(Money price, decimal factor)',
    ].join('\n'),
    why: 'It said that nothing matched, and then offered the very type.',
  },
  {
    file: 'transcripts/shop-types.txt',
    call: '> find_inheritance {"typeDeclaration": "Discount"}',
    was: ['(no match)', 'candidates :', DISCOUNT, VOUCHER, PERCENTAGE].join('\n< '),
    is: [DISCOUNT, PERCENTAGE, VOUCHER].join('\n< \t-'),
    why: 'It said that nothing matched, and then offered the very type.',
  },
  {
    file: 'transcripts/shop-navigate.txt',
    call: '> find_symbol {"query": "ConcurrentDictionary"',
    was: ', ICollection, IDictionary',
    is: ', ICollection, IDictionary where TKey : notnull',
    why: 'The constraint was left out.',
  },
  ...[
    'Label(LabelTarget target, Expression? defaultValue)',
    'Label(string? name)',
    'Label(Type type, string? name)',
    'ClaimsIdentity: public string? Label',
    'virtual DbConnectionStringBuilder? CreateConnectionStringBuilder',
    'public byte[]? Label',
    'LabelTarget? BreakLabel',
    'LabelTarget? ContinueLabel',
  ].map(annotated('transcripts/depot-navigate.txt', '> find_symbol {"query": ["Label", "Barrel"')),
];
