import java.util.HashMap;
import java.util.Map;

import org.lttng.ust.agent.context.ContextInfoManager;
import org.lttng.ust.agent.jul.LttngLogHandler;
import org.lttng.ust.agent.log4j.LttngLogAppender;

/** Logs through both of LTTng-UST's Java agents, with contexts of several types. */
public class Logs {
	public static void main(String[] arguments) throws Exception {
		Map<String, Object> contexts = new HashMap<>();
		LttngLogHandler handler = new LttngLogHandler();
		LttngLogAppender appender = new LttngLogAppender();
		java.util.logging.Logger jul = java.util.logging.Logger.getLogger("shop");
		org.apache.log4j.Logger log4j = org.apache.log4j.Logger.getLogger("shop");

		jul.setUseParentHandlers(false);
		jul.addHandler(handler);
		log4j.addAppender(appender);
		ContextInfoManager.getInstance().registerContextInfoRetriever("cart", contexts::get);
		contexts.put("owner", "ada");
		contexts.put("price", 2.5f);
		for (short items = 1; items <= 3; items++) {
			contexts.put("items", items);
			jul.warning("jul " + items);
			log4j.error("log4j " + items);
		}
		ContextInfoManager.getInstance().unregisterContextInfoRetriever("cart");
		handler.close();
		appender.close();
	}
}
