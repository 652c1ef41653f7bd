// Twelve everyday tasks on pythonnet, with the `lean` toolset and with grep. The right answers are model-labelled,
// from the sources.
//
// The way with grep is the shortest that settles the task: one search, and a whole file only where a line of the search
// does not tell. A token is a word or a punctuation mark, and white space is free.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertSameItems, open } from './support/client.mjs';
import { commit } from './support/git.mjs';
import { options, sources } from './support/pythonnet.mjs';
import { folderWith, write } from './support/workspace.mjs';

const USES = /^ {2}(L\d+):/gm;
const USERS = /^ {2}L\d+:\d+ \w+ (\S+):/gm;
const CLASSES_BELOW = /^\t+-.* class (\w+)/gm;
const METHODS_BELOW = /^\t+-.*? (\w+)\(/gm;

/** `answer` is all that `pick` finds in the text of the calls. */
const TASKS = [
  {
    task: 'Where is the class Finalizer declared?',
    calls: [['find_symbol', { query: 'Finalizer' }]],
    pick: /^(\S+) L.* class Finalizer$/gm,
    answer: ['Finalizer.cs'],
    grep: /class Finalizer\b/,
    read: [],
  },
  {
    task: 'On what condition does ThrottledCollect do nothing?',
    calls: [['get_symbol', { symbol: 'ThrottledCollect', view: 'source' }]],
    pick: /(\w+) < Threshold\) return;/g,
    answer: ['_throttled'],
    grep: /void ThrottledCollect/,
    read: ['Finalizer.cs'],
  },
  {
    task: 'Which methods can a user call on PyFloat, besides those that it inherits?',
    calls: [['get_symbol', { symbol: 'PyFloat', view: 'api' }]],
    pick: /^ {2}(?!protected)(?:\S+ )+(\w+)\(/gm,
    answer: 'AsFloat CompareTo CompareTo CompareTo Equals Equals Equals Equals GetTypeCode IsFloatType ToDouble'.split(
      ' ',
    ),
    grep: /class PyFloat\b/,
    read: ['PythonTypes/PyFloat.cs', 'PythonTypes/PyFloat.IComparable.cs'],
  },
  {
    task: 'Which methods of ImportHook set something up?',
    calls: [['get_outline', { path: 'ImportHook.cs' }]],
    pick: /void (Setup\w+)\(/g,
    answer: ['SetupImportHook', 'SetupNamespaceTracking'],
    grep: /void Setup/,
    read: [],
  },
  {
    task: 'Who calls PyList.Append, among all the calls of StringBuilder.Append?',
    calls: [['find_references', { symbol: 'PyList.Append' }]],
    pick: USERS,
    answer: ['MethodBinding.Signature'],
    grep: /\.Append\(/,
    read: ['Types/MethodBinding.cs'],
  },
  {
    task: 'Where is a PyDict created?',
    calls: [['find_references', { symbol: 'PyDict', kinds: ['new'] }]],
    pick: USES,
    answer: 'L229 L165 L98 L172 L63 L203 L252 L69 L140 L121 L135 L215'.split(' '),
    grep: /\bPyDict\b/,
    read: [],
  },
  {
    task: 'Where is the field _throttled written?',
    calls: [['find_references', { symbol: '_throttled', kinds: ['write'] }]],
    pick: USES,
    answer: ['L116', 'L118'],
    grep: /\b_throttled\b/,
    read: [],
  },
  {
    task: 'Which types implement IPyObjectDecoder?',
    calls: [['get_type_hierarchy', { symbol: 'IPyObjectDecoder' }]],
    pick: CLASSES_BELOW,
    answer: ['DecoderGroup', 'EnumPyIntCodec', 'IterableDecoder', 'ListDecoder', 'SequenceDecoder', 'TupleCodec'],
    grep: /class .*IPyObjectDecoder/,
    read: [],
  },
  {
    task: 'Which methods call LoadAssemblyPath?',
    calls: [['get_call_graph', { symbol: 'LoadAssemblyPath', depth: 1 }]],
    pick: METHODS_BELOW,
    answer: ['ResolveHandler', 'AddReference'],
    grep: /\bLoadAssemblyPath\b/,
    read: ['AssemblyManager.cs', 'Types/ClrModule.cs'],
  },
  {
    task: 'Where are the methods that PyIter.GetIter calls?',
    calls: [['get_call_graph', { symbol: 'PyIter.GetIter', direction: 'callees', depth: 1 }]],
    pick: /^\t-(\S+) L/gm,
    // `iterable == null` calls the operator of PyObject.
    answer: [
      'PythonTypes/PyObject.cs',
      'Runtime.cs',
      'PythonException.cs',
      'Native/NewReference.cs',
      'PythonTypes/PyIter.cs',
    ],
    grep: /\w (GetIter|PyObject_GetIter|ThrowIfIsNull|Steal)\(/,
    read: ['PythonTypes/PyIter.cs'],
  },
  {
    task: 'Which member holds line 243 of AssemblyManager.cs?',
    calls: [['get_symbol', { symbol: 'AssemblyManager.cs:243', view: 'source' }]],
    pick: /static \S+ (\w+)\(/g,
    answer: ['LoadAssemblyPath'],
    read: ['AssemblyManager.cs'],
  },
  {
    task: 'PyObjectConversions.TryEncode gets a third parameter. What breaks?',
    edit: ['Codecs/PyObjectConversions.cs', 'TryEncode(object obj, Type type', '$&, bool strictly'],
    calls: [['check', { changed: true }]],
    pick: /^(\S+ L\d+):\d+ error/gm,
    answer: ['Converter.cs L135'],
    grep: /\bTryEncode\b/,
    read: [],
  },
];

const tokens = (text) => text.match(/\w+|[^\w\s]/g)?.length ?? 0;

test('twelve everyday tasks take at most three calls each, and a fifth of the tokens of grep', options, async (t) => {
  const copy = folderWith();
  cpSync(sources, copy, { recursive: true });
  const root = join(commit(copy), 'src/runtime');
  const text = (path) => readFileSync(join(root, path), 'utf8');
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.cs'));
  const numbered = files.flatMap((path) =>
    text(path)
      .split('\n')
      .map((line, at) => [`${path}:${at + 1}:`, line]),
  );
  const server = await open(t, join(root, 'Python.Runtime.csproj'), { flags: ['--toolsets', 'lean'] });
  let [ours, theirs] = [0, 0];
  for (const { task, edit, calls, pick, answer, grep, read } of TASKS) {
    if (edit) write(root, { [edit[0]]: text(edit[0]).replace(edit[1], edit[2]) });
    let said = '';
    for (const [tool, args] of /** @type {[string, object][]} */ (calls)) {
      said += `${tool} ${JSON.stringify(args)}\n${(await server.call(tool, args)).join('\n')}\n`;
    }
    const found = numbered.filter(([, line]) => grep?.test(line)).flat();
    const cost = tokens([...found, ...read.map(text)].join('\n'));
    await t.test(`${task} ${tokens(said)} tokens against ${cost}`, () => {
      assert.ok(calls.length <= 3);
      assertSameItems(
        [...said.matchAll(pick)].map((match) => match[1]),
        answer,
      );
    });
    ours += tokens(said);
    theirs += cost;
  }
  t.diagnostic(`${ours} tokens against ${theirs}`);
  assert.ok(ours * 5 <= theirs);
});
