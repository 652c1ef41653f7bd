// No byte of the user's files leaves the browser, and their text stays text.

import assert from 'node:assert/strict';
import { builtPage, serve } from './browser.mjs';
import {
  clickName,
  folderOf,
  hasText,
  hasTexts,
  openFile,
  PROJECT,
  pageSuite,
  pick,
  pointAt,
  press,
  run,
  sample,
  shown,
} from './page.mjs';

pageSuite('privacy', (pageTest) => {
  pageTest('sends and stores nothing of a folder, whatever is done with it', async (page, t, { server }) => {
    const files = { 'Hush.csproj': PROJECT, 'Hush.cs': 'class Hush { }\nclass HushToo : Hush { }' };
    await pick(page, folderOf(t, files));
    await shown(page, 'Hush', 'Hush.cs');
    const loaded = server.requests.length;
    const later = [];
    page.context().on('request', (request) => later.push(request.url()));
    page.on('websocket', (socket) => later.push(socket.url()));

    await clickName(page, 'HushToo');
    await shown(page, 'HushToo', 'Hush.cs');
    await press(page, 'Edit');
    await page.keyboard.type('Hush');
    await hasTexts(page, '#type-list strong', ['Hush', 'HushHushToo']);
    await page.getByRole('tab', { name: 'Flow' }).click();
    assert.match(await run(page, 'search_regex', { path: '.', pattern: 'Hush' }), /HushHushToo/);

    assert.deepEqual(later, []);
    assert.equal(server.requests.length, loaded);
    const kept = await page.evaluate(() => [location.href, document.title, history.state, { ...sessionStorage }]);
    const stored = await page.context().storageState({ indexedDB: true });
    assert.doesNotMatch(JSON.stringify([server.requests, kept, stored]), /hush|sharpscope-page-/i);
  });

  pageTest('cannot reach another origin from the page or the worker', async (page, t, { errors }) => {
    const other = await serve(builtPage());
    t.after(other.close);
    await sample(page);
    const reach = (url) =>
      fetch(url, { mode: 'no-cors' }).then(
        () => 'reached',
        () => 'refused',
      );
    for (const scope of [page, ...page.workers()]) assert.equal(await scope.evaluate(reach, other.url), 'refused');
    assert.deepEqual(other.requests, []);
    assert.match(errors.splice(0).join('\n'), /Content Security Policy/);

    const policy = await page.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content');
    assert.match(policy, /^default-src 'none';/);
    assert.doesNotMatch(policy, /unsafe-inline|'unsafe-eval|\*|https?:|data:/);
  });

  pageTest('keeps markup in sources, names, routes and problems as text', async (page, t) => {
    const markup = '<img src=x class=injected><b class=injected>bold</b>';
    const name = process.platform === 'win32' ? '&lt;b&gt;.cs' : '<i class=injected>&amp;.cs';
    const lines = [
      `class Page(string title = "${markup}")`,
      `{ Page next; } // ${markup}`,
      `[System.Obsolete("${markup}")] class Retired { }`,
      'class User { public Retired Old() => null; }',
    ];
    const missing = '&lt;b class=injected&gt;.csproj';
    const files = {
      'App.slnx': `<Solution><Project Path="App.csproj" /><Project Path="${missing}" /></Solution>`,
      'App.csproj': PROJECT.replace('NET.Sdk', 'NET.Sdk.Web'),
      'Program.cs': `using Microsoft.AspNetCore.Builder;
        WebApplication.Create().MapGet("/<b class=injected>", () => new Page());`,
      [name]: lines.join('\n'),
    };
    await pick(page, folderOf(t, files));
    await shown(page, 'Page', name);
    const staysText = async (selector) => {
      await hasText(page, selector, /<\w+ (src=x )?class=injected>|&lt;b&gt;/);
      assert.equal(await page.locator('.injected').count(), 0, selector);
    };
    await hasTexts(page, '.cm-line', lines);
    for (const selector of ['#hierarchy title', '.subject', '.use', '.finding', '#answer']) await staysText(selector);
    await page.mouse.move(...(await pointAt(page, 'Page')));
    await page.locator('.link[title*="class=injected"]').waitFor();
    await page.getByRole('tab', { name: 'Flow' }).click();
    for (const selector of ['#flow-start', '#flow .label']) await staysText(selector);
    await openFile(page, name);
    await staysText('#file-tree');
    await press(page, '1 load problem');
    await staysText('#report');
  });
});
