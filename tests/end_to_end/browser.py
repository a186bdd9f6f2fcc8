"""Drives headless Chromium through chromedriver."""
import base64
import contextlib
import http.client
import json
import re
import shutil
import subprocess

TOOLS = ["chromium", "chromedriver"]
# Its sandbox does not start as root, in a chroot or in most containers. It opens only the project's own pages.
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--window-size=1400,900"]


class Browser:
    def __init__(self):
        with contextlib.ExitStack() as stack:
            driver = stack.enter_context(
                subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True))
            stack.callback(driver.terminate)
            self.port = next(int(found[1]) for line in driver.stdout
                             if (found := re.search(r"successfully on port (\d+)", line)))
            self.session = "/session"
            self.session += "/" + self.command("", {"capabilities": {"alwaysMatch": {
                "acceptInsecureCerts": True, "timeouts": {"script": 60000}, "goog:loggingPrefs": {"browser": "ALL"},
                "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": FLAGS}}}})["sessionId"]
            stack.callback(self.command, "", method="DELETE")
            self.close = stack.pop_all().close

    def command(self, route, body=None, method="POST"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request(method, self.session + route, None if body is None else json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def open(self, url):
        self.command("/url", {"url": url})

    def value_of(self, expression):
        return self.command("/execute/sync", {"script": f"return {expression}", "args": []})

    def until_it_shows(self, words):
        self.command("/execute/async", {"args": [words], "script": """
            const [words, done] = arguments;
            const look = () => document.body.innerText.includes(words) && done();
            new MutationObserver(look).observe(document.body, {childList: true, subtree: true});
            look();"""})

    def click(self, words):
        self.value_of("[...document.querySelectorAll('a, button')]"
                      f".find(each => each.textContent === {json.dumps(words)}).click()")

    def errors(self):
        return [each["message"] for each in self.command("/se/log", {"type": "browser"}) if each["level"] == "SEVERE"]

    def picture(self):
        return base64.b64decode(self.command("/screenshot", method="GET"))
