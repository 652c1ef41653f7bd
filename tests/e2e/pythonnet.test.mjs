// The expected figures and ranges are Roslyn's, from `tests/roslyn/oracle/run dump`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertProblem, doctor, projectIn } from './support/binary.mjs';
import { assertSameItems, open } from './support/client.mjs';
import { options, sources } from './support/pythonnet.mjs';

const project = join(sources, 'src/runtime/Python.Runtime.csproj');

test("pythonnet's solution loads its one real project and names those that the archive lacks", options, () => {
  const report = doctor(join(sources, 'pythonnet.sln'));
  const { framework, files } = projectIn(report, 'Python.Runtime');
  assert.deepEqual([framework, files.length], ['netstandard2.0', 148]);
  assertProblem(report, /Python\.EmbeddingTest\.csproj/);
});

test("pythonnet's types, hierarchy and implementations are Roslyn's", options, async (t) => {
  const server = await open(t, project);
  assert.equal((await server.types()).length, 225);
  assert.deepEqual(await server.call('find_inheritance', { typeDeclaration: 'public class PySequence : PyIterable' }), [
    'PythonTypes/PySequence.cs L13-155 Python.Runtime: public class PySequence : PyIterable',
    '\t-PythonTypes/PyList.cs L13-181 Python.Runtime: public class PyList : PySequence',
    '\t-PythonTypes/PyString.cs L16-83 Python.Runtime: public class PyString : PySequence, IComparable<string>, IEquatable<string>',
    '\t-PythonTypes/PyTuple.cs L13-122 Python.Runtime: public class PyTuple : PySequence',
  ]);
  const tree = await server.call('find_method_overrides', {
    typeDeclaration: 'public interface IPyObjectEncoder',
    methodDeclaration: 'CanEncode(Type)',
  });
  assertSameItems(
    tree.map((line) => line.match(/^.*? L\d+-\d+/)[0]),
    [
      'Codecs/IPyObjectEncoder.cs L13-13',
      '\t-Codecs/EncoderGroup.cs L29-29',
      '\t-Codecs/EnumPyIntCodec.cs L16-19',
      '\t-Codecs/RawProxyEncoder.cs L18-18',
      '\t-Codecs/TupleCodecs.cs L13-19',
    ],
  );
});
